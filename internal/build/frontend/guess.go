package frontend

// Choosing funcs and types that only a launch can know, so that emit and explain have a kernel to show.

import (
	"go/types"
	"maps"
	"slices"

	"github.com/throng/throng/internal/compile/linker"
)

// maxGuesses keeps a guess about an empty interface from taking in the whole program.
const maxGuesses = 16

// guessFor returns things that an edge may hold. Inside a guess those hold
// nothing further, or guesses would multiply without end.
func (h *staticHost) guessFor(e *linker.Edge) []linker.Dynamic {
	list := h.candidates(h.compiler.GoType(e.Type))
	for up := e.Node.From; up != nil; up = up.Node.From {
		if h.guessed[up] {
			list = slices.DeleteFunc(list, func(d linker.Dynamic) bool { return len(d.Captures) > 0 || d.Type != nil && d.Type.HasPointers() })
			list = append(list, linker.Dynamic{})[:1]
		}
	}
	h.guessed[e] = true
	return list[:min(len(list), maxGuesses)]
}

// candidates returns the compiled funcs or types that a variable of type t may hold.
func (h *staticHost) candidates(t types.Type) []linker.Dynamic {
	var list []linker.Dynamic
	if t == nil {
		return nil
	}
	if iface, ok := t.Underlying().(*types.Interface); ok {
		for _, name := range slices.Sorted(maps.Keys(h.compiler.Program.Types)) {
			l := h.compiler.Program.Layouts.Type(h.compiler.Program.Types[name].Layout)
			if types.Implements(h.compiler.GoType(l), iface) {
				list = append(list, linker.Dynamic{Type: l})
			}
		}
		return list
	}
	for _, fn := range h.functions {
		if h.compiler.Values[fn] && types.Identical(fn.Signature, t.Underlying()) && !slices.Contains(h.bodies, h.compiler.Func(fn)) {
			list = append(list, h.dynamicFunc(fn))
		}
	}
	return list
}
