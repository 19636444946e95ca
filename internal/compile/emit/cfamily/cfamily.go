// Package cfamily prints a simt.Module as OpenCL C, CUDA or Metal. It changes
// nothing, and decides only what C's syntax and types call for.
package cfamily

// This file writes the functions' outlines.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/compile/simt"
	"github.com/throng/throng/internal/ir"
)

// Emit returns the source of a module that was lowered for a Target like the dialect's.
func (d *Dialect) Emit(m *simt.Module) string {
	var code strings.Builder
	for _, f := range m.Library {
		code.WriteString(newWriter(d, m, f).function(f))
	}
	code.WriteString(newWriter(d, m, m.Func).kernel())
	return fmt.Sprintf("// Kernel %+q.\n\n", m.Func.Name) + libraryOf(d).link(code.String())
}

// function writes one that the kernel calls.
func (w *writer) function(f *ir.Func) string {
	var params []string
	for _, p := range f.Params {
		params = append(params, fmt.Sprintf("const %s %s", p.Type, w.define(p)))
	}
	w.region(f.Body, nil)
	return fmt.Sprintf("FUNCTION %s %s(%s) {\n%s}\n\n", f.Results[0], f.Name, strings.Join(params, ", "), w.text())
}

func (w *writer) kernel() string {
	structs := w.declareFields()
	buffers := w.declareRoots()
	if i := slices.IndexFunc(w.Buffers, func(b simt.Buffer) bool { return b.Kind == simt.MoreFields }); i >= 0 {
		buffers[i] = w.declareBuffer(i, "struct more_params", "more")
	}
	w.region(w.Func.Body, nil)
	entry := w.entry
	if g := w.Group; g[0] > 0 {
		entry = fmt.Sprintf(w.boundedEntry, g[0], g[1], g[2], g[0]*g[1]*g[2])
	}
	arguments := slices.Concat(buffers, []string{fmt.Sprintf(w.params, "struct params", len(buffers))}, w.grid)
	return fmt.Sprintf("%s%s %s(\n\t%s\n) {\n%s}\n", structs, entry, simt.Entry, strings.Join(arguments, ",\n\t"), w.text())
}

// declareFields writes the statements that read them, and returns their structs.
func (w *writer) declareFields() string {
	var structs strings.Builder
	structs.WriteString("struct params {\n")
	from, size := "p.", 0
	for i, p := range w.Func.Params {
		if size == w.ByValue {
			structs.WriteString("};\n\nstruct more_params {\n")
			from = "more->"
		}
		size += w.Fields[i].Size
		fmt.Fprintf(&structs, "\t%s %s;\n", p.Type, w.define(p))
		if w.Fields[i].Kind != simt.Padding {
			w.line("const %s %s = %s%[2]s;", p.Type, w.get(p), from)
		}
	}
	return structs.String() + "};\n\n"
}
