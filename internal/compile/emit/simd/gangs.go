package simd

// The loop over the gangs of a span.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// span opens the loop over gangs. Where threads may run twice, the last gang
// overlaps the one before, and one that is not aligned is overlapped by the next.
func (w *writer) span(in *ir.Instr) {
	if length := in.Args[0]; !length.Is(endless) {
		w.printf("end = x + mins_i64(end - x, %s);", w.get(length).name)
	}
	w.printf("if (end - x < %d) return x;", w.width())
	moved := invariants(w.f)
	w.region(moved)
	for _, in := range moved {
		w.hoisted[in] = true
	}
	whole := w.width() == 1 || w.row > 0 && w.row%int64(w.width()) == 0
	switch w.overlaps = !whole && isRepeatable(w.f); {
	case w.row == int64(w.width()):
		w.open("for (int once = 1; once; once = 0, x += %d)", w.width())
	case !w.overlaps:
		w.open("for (; x <= end - %d; x += %[1]d)", w.width())
	default:
		w.open("for (i64 step; x < end; x += step)")
		w.printf("if (step = %d, UNLIKELY(x > end - step)) x = end - step;", w.width())
	}
	if w.skipsIdle = w.row > int64(w.width()) && w.width() > 1; w.skipsIdle {
		w.printf("int busy = 0;")
	}
}

// invariants returns what every gang of a span would compute alike, and is sure to. The C
// compiler would move the arithmetic out of the loop, but does not know which memory is stable.
func invariants(f *ir.Func) (list []*ir.Instr) {
	changes := map[*ir.Instr]bool{}
	var visit func(region []*ir.Instr)
	visit = func(region []*ir.Instr) {
		for _, in := range region {
			movable := in.Speculable() && in.Op != ir.ThreadID || in.Op == ir.Load && in.Root.Stable
			if changes[in] = !movable || slices.ContainsFunc(in.Args, func(v *ir.Value) bool { return changes[v.Def] }); !changes[in] {
				list = append(list, in)
			}
			switch {
			case in.Op == ir.Block:
				if visit(in.Body); !isSelfContained(in) || ir.Contains(in.Body, ir.Check, ir.Guard, ir.Unreachable) {
					return
				}
			case !in.Removable() && in.Op != ir.Store:
				return
			}
		}
	}
	visit(afterSpan(f))
	return list
}

// markBusy notes that a gang does something that depends on which threads it has. If one does
// not, as most do not in the last steps of a reduction, then neither would the rest of its span.
func (w *writer) markBusy(in *ir.Instr) {
	own := slices.ContainsFunc(in.Args, func(v *ir.Value) bool { return !w.Of(v).Uniform() })
	switch op := in.Op; {
	case !w.skipsIdle:
	case op == ir.Check, op == ir.Guard, op == ir.Record, op.IsAtomic(), own && op == ir.If, own && op == ir.Store:
		w.scalarLine("busy = 1;")
	}
}
