package cfamily

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/soften"
	"github.com/throng/throng/internal/ir"
)

// The kernel's function, and where a thread is.

// A unit is one source file in the making.
type unit struct {
	*Code
	Options
	Target
	facts  analysis.Facts
	tables soften.Tables

	functions strings.Builder
	arguments []string // the declarations of Code.Buffers
	fields    []field
}

const axisNames = "xyz"

func (u *unit) kernel(f *ir.Func) {
	w := newWriter(u, f, u.facts)
	for i, p := range f.Params {
		if w.needed[p] {
			w.param(i, p)
		}
	}
	w.declareRoots()
	w.probes = w.mayBeCut()
	w.Reports = w.probes || ir.Contains(f.Body, ir.Report, ir.Record)
	if w.Reports || w.Follows {
		w.declareStatus()
	}
	w.locateThread()
	w.region(f.Body, nil)
	if w.probes {
		w.line("probe_loops(status);")
	}

	d, entry := u.Dialect, u.Dialect.entry
	// A compiler that knows of a row of one takes every lane for its first, and so finds none without a thread.
	if g := u.facts.Group; u.facts.Grouped() && !u.needs(RunsIdleLanes) {
		entry = fmt.Sprintf(d.boundedEntry, g[0], g[1], g[2], u.facts.GroupThreads())
	}
	loads := u.declareFields()
	arguments := slices.Concat(u.arguments, []string{fmt.Sprintf(d.params, "struct params", len(u.arguments))}, d.grid)
	fmt.Fprintf(&u.functions, "%s %s(\n\t%s\n) {\n%s%s}\n", entry, Entry, strings.Join(arguments, ",\n\t"), loads, w.text())
}

// locateThread declares x, y and z. Without groups of the user's, the grid is
// rounded up to groups of the runtime's, and the threads past its end return.
func (w *writer) locateThread() {
	var outside []string
	for axis, letter := range strings.Split(axisNames, "") {
		t := ir.I64
		if w.facts.Size[axis] <= math.MaxInt32 && !w.Scalar {
			t = ir.I32
		}
		unsigned := fmt.Sprint("u", t.Bits())
		position := fmt.Sprintf("(%s)thread_%s", unsigned, letter)
		if w.facts.Grouped() {
			position = fmt.Sprintf("(%s)group_%s * %d + (%[1]s)local_%[2]s", unsigned, letter, w.facts.Group[axis])
		}
		if w.Split {
			position += fmt.Sprintf(" + (%s)%s", unsigned, w.field(PieceStart, axis, ir.I64, "start_"+letter))
		}
		switch {
		case axis >= w.Axes:
			position = "0"
		case !w.facts.Grouped():
			outside = append(outside, fmt.Sprintf("(%s)%s >= (%[1]s)%[3]s", unsigned, letter, w.gridSize(axis)))
		}
		if axis < w.Axes || w.Reports {
			w.line("const %s %s = (%[1]s)(%[3]s);", t, letter, position)
		}
	}
	if w.needs(RunsIdleLanes) && ir.Contains(w.f.Body, ir.Loop) {
		outside = append(outside, "lane_has_no_thread")
	}
	if outside != nil {
		w.line("if (%s) return;", strings.Join(outside, " || "))
	}
}

func (w *writer) gridSize(axis int) string {
	return w.field(GridSize, axis, ir.I64, "size_"+axisNames[axis:axis+1])
}

// position is the value of an operation that tells where the thread is.
func (w *writer) position(in *ir.Instr) string {
	axis := int(in.Imm)
	letter := axisNames[axis : axis+1]
	switch {
	case in.Op == ir.GridSize:
		return w.gridSize(axis)
	case in.Op == ir.LocalID:
		return "(i64)local_" + letter
	case in.Op == ir.ThreadID:
		return letter
	case w.Split:
		return fmt.Sprintf("(i64)((u64)%s / %d)", letter, w.facts.Group[axis])
	}
	return "(i64)group_" + letter
}
