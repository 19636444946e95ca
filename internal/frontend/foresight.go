package frontend

// What the build can tell of the funcs and interfaces that a launch will hold.
// It follows variables and fields that are assigned exactly once.

import (
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/throng/throng/internal/frontend/lower"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/layout"
	"github.com/throng/throng/internal/linker"
)

// A foresight is the linker.Host of one launch in the source.
type foresight struct {
	*launchChecker
	body    ssa.Value
	indices int
	callers map[*ssa.Function]ssa.CallInstruction
	guess   bool // take any candidate for what cannot be foreseen

	held    map[*linker.Edge][][]object // by case, until the linker has made those
	guessed map[*linker.Edge]bool
	wanted  *ssa.Function // knowing its caller would tell more
	bodies  []string      // the functions and types that were found
	asked   []answer
	steps   int
}

// An object is an SSA value in one activation of its function, or with memory
// set, what that value points to. Its value is nil if it is not known.
type object struct {
	value  ssa.Value
	in     *activation
	memory bool
}

// An activation is a call that has been followed into.
type activation struct {
	call  *ssa.Call
	outer *activation
}

// maxSteps ends the search for values that are defined by themselves.
const maxSteps = 100_000

var unforeseen = &linker.Problem{Cause: "call a value that only a launch can know", Remedy: "run it with THRONG_DUMP set", Unforeseen: true}

func (h *foresight) Var(name string) *layout.Type {
	return h.compiler.Layout(h.global(name).Type()).Elem
}

func (h *foresight) global(name string) *ssa.Global {
	for g, known := range h.compiler.Vars {
		if known == name {
			return g
		}
	}
	return nil
}

func (h *foresight) Dynamic(e *linker.Edge) []linker.Dynamic {
	var found []linker.Dynamic
	var held [][]object
	for _, word := range h.words(e) {
		for _, d := range h.describe(word, e) {
			i := slices.IndexFunc(found, func(other linker.Dynamic) bool { return sameDynamic(other, d) })
			if i < 0 {
				i, d.ID = len(found), len(found)
				found, held = append(found, d), append(held, nil)
			}
			held[i] = append(held[i], word)
		}
	}
	h.held[e], h.asked = held, append(h.asked, answer{e, found})
	return found
}

func (h *foresight) describe(word object, e *linker.Edge) []linker.Dynamic {
	switch v := word.value.(type) {
	case *ssa.Const:
		return []linker.Dynamic{{}}
	case *ssa.MakeInterface:
		h.bodies = append(h.bodies, h.compiler.TypeName(v.X.Type()))
		return []linker.Dynamic{h.dynamicType(v.X.Type())}
	case *ssa.MakeClosure:
		word.value = v.Fn
	}
	if fn, ok := word.value.(*ssa.Function); ok && h.compiler.Values[fn] {
		h.bodies = append(h.bodies, h.compiler.Func(fn))
		return []linker.Dynamic{h.dynamicFunc(fn)}
	}
	if h.guess {
		return h.guessFor(e)
	}
	return []linker.Dynamic{{Problem: unforeseen}}
}

// maxGuesses keeps a guess about an empty interface from taking in the whole program.
const maxGuesses = 16

// guessFor returns things that an edge may hold. Inside a guess those hold
// nothing further, or guesses would multiply without end.
func (h *foresight) guessFor(e *linker.Edge) []linker.Dynamic {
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

func (h *foresight) dynamicType(t types.Type) linker.Dynamic {
	if info := h.compiler.Program.Types[h.compiler.TypeName(t)]; info != nil {
		return linker.Dynamic{Type: h.compiler.Program.Layouts.Type(info.Layout)}
	}
	return linker.Dynamic{Type: h.compiler.Layout(t)}
}

func (h *foresight) dynamicFunc(fn *ssa.Function) linker.Dynamic {
	d := linker.Dynamic{Func: h.compiler.Func(fn)}
	for i, v := range fn.FreeVars {
		t := v.Type()
		if lower.IsBound(fn) {
			t = types.NewPointer(t)
		}
		d.Captures = append(d.Captures, layout.Field{Name: v.Name(), Offset: int64(i) * layout.Word, Type: h.compiler.Layout(t)})
	}
	return d
}

// candidates returns the compiled funcs or types that a variable of type t may hold.
func (h *foresight) candidates(t types.Type) []linker.Dynamic {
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

// origin returns the user's function that a launch runs.
func (h *foresight) origin(k *linker.Kernel) *ir.Origin {
	if k != nil {
		return k.Origin
	}
	var origin *ir.Origin
	for _, name := range slices.Backward(h.bodies) {
		if info := h.compiler.Program.Types[name]; info != nil {
			name = info.Methods["Run"]
		}
		if _, ok := h.compiler.Program.Funcs[name]; ok {
			if o := h.compiler.Program.Func(name).Origin; origin == nil || o.Flags&ir.Library == 0 {
				origin = o
			}
		}
	}
	return origin
}

// words returns the values that an edge may hold.
func (h *foresight) words(e *linker.Edge) []object {
	var words []object
	for _, o := range h.objectsOf(e.Node) {
		read := func(offset int64) { words = append(words, h.read(o, offset)) }
		switch n := e.Node; {
		case o.value == nil:
			words = append(words, object{})
		case n.Kind == linker.Captures:
			words = append(words, object{o.value.(*ssa.MakeClosure).Bindings[e.Offset/layout.Word], o.in, false})
		case n.Kind == linker.Elements:
			h.compiler.Layout(o.value.Type()).Elem.Each(e.Offset, 0, read)
		case e.Spread:
			n.Type.Each(e.Offset, 0, read)
		default:
			read(e.Offset)
		}
	}
	return words
}

func (h *foresight) objectsOf(n *linker.Node) []object {
	switch n.Kind {
	case linker.Body:
		return []object{{value: h.body}}
	case linker.Var:
		return []object{{value: h.global(n.Name), memory: true}}
	}
	var words []object
	if held, dynamic := h.held[n.From]; dynamic {
		words = held[slices.IndexFunc(n.From.Cases, func(c *linker.Case) bool { return c.Node == n })]
	} else {
		words = h.words(n.From)
	}
	for i, word := range words {
		if boxed, ok := word.value.(*ssa.MakeInterface); ok && h.held[n.From] != nil {
			word.value = boxed.X
		}
		switch up := n.From.Node; {
		case n.Kind == linker.Captures, n.Kind == linker.Boxed:
		case up.Kind == linker.Captures && up.Type.Fields[0].Name == "recv" && word.value != nil && h.compiler.Layout(word.value.Type()) == n.Type:
			// A method value holds its receiver, not a pointer to it.
		case n.Kind == linker.Elements:
			word = h.wholeArray(h.resolve(word))
		default:
			word.memory = true
		}
		words = slices.Clone(words)
		words[i] = word
	}
	return words
}

// wholeArray returns the memory of a slice literal.
func (h *foresight) wholeArray(slice object) object {
	if s, ok := slice.value.(*ssa.Slice); ok && s.Low == nil && s.High == nil {
		if _, ok := s.X.(*ssa.Alloc); ok && !slices.ContainsFunc(lower.Users(s), func(user ssa.Instruction) bool {
			_, indexed := user.(*ssa.IndexAddr)
			return indexed
		}) {
			return object{s.X, slice.in, true}
		}
	}
	return object{}
}

// resolve follows a value back to the instruction that makes it.
func (h *foresight) resolve(o object) object {
	h.steps++
	if h.steps > maxSteps {
		return object{}
	}
	switch v := o.value.(type) {
	case *ssa.ChangeType:
		return h.resolve(object{value: v.X, in: o.in})
	case *ssa.ChangeInterface:
		return h.resolve(object{value: v.X, in: o.in})
	case *ssa.FreeVar:
		if closure := closureOf(v.Parent()); closure != nil {
			return h.resolve(object{value: closure.Bindings[slices.Index(v.Parent().FreeVars, v)], in: o.in})
		}
	case *ssa.Parameter:
		i := slices.Index(v.Parent().Params, v)
		for a := o.in; a != nil; a = a.outer {
			if a.call.Call.StaticCallee() == v.Parent() {
				return h.resolve(object{value: a.call.Call.Args[i], in: a.outer})
			}
		}
		if call := h.callers[v.Parent()]; call != nil {
			return h.resolve(object{value: call.Common().Args[i]})
		}
		h.wanted = v.Parent()
	case *ssa.Call:
		if result := onlyResult(v.Call.StaticCallee()); result != nil {
			return h.resolve(object{value: result, in: &activation{v, o.in}})
		}
	case *ssa.Field:
		return h.read(object{value: v.X, in: o.in}, h.compiler.Layout(v.X.Type()).Fields[v.Field].Offset)
	}
	return o
}

func closureOf(fn *ssa.Function) *ssa.MakeClosure {
	for _, user := range lower.Users(fn) {
		if closure, ok := user.(*ssa.MakeClosure); ok && closure.Fn == fn {
			return closure
		}
	}
	return nil
}

// onlyResult returns what a function with one return statement and one result returns.
func onlyResult(fn *ssa.Function) (result ssa.Value) {
	if fn == nil || fn.Signature.Results().Len() != 1 {
		return nil
	}
	for _, b := range fn.Blocks {
		if ret, ok := b.Instrs[len(b.Instrs)-1].(*ssa.Return); ok && result != nil {
			return nil
		} else if ok {
			result = ret.Results[0]
		}
	}
	return result
}

// read returns the func, interface, pointer or slice at an offset of an object.
func (h *foresight) read(o object, offset int64) object {
	h.steps++
	if h.steps > maxSteps {
		return object{}
	}
	if !o.memory {
		switch v := o.value.(type) {
		case *ssa.UnOp:
			if v.Op == token.MUL {
				return h.read(object{v.X, o.in, true}, offset)
			}
		case *ssa.Field:
			return h.read(object{value: v.X, in: o.in}, offset+h.compiler.Layout(v.X.Type()).Fields[v.Field].Offset)
		}
		if next := h.resolve(o); next != o {
			return h.read(next, offset)
		}
		return o
	}
	switch address := h.read(object{value: o.value, in: o.in}, 0); v := address.value.(type) {
	case *ssa.FieldAddr:
		return h.read(object{v.X, address.in, true}, offset+h.compiler.Layout(v.X.Type()).Elem.Fields[v.Field].Offset)
	case *ssa.Alloc, *ssa.Global:
		if store, ok := h.assignments.onlyStore(v, offset); ok {
			return h.read(object{value: store.Val, in: address.in}, store.offset)
		}
	}
	return object{}
}
