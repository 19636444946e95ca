package plan

// A flat index that the kernel splits by a constant w, run as rows of that length. i%w and i/w are then x and y.

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/compile/vector/versioning"
	"github.com/throng/throng/internal/ir"
)

// A cut is a quotient or remainder of the thread's index, or of such a remainder.
type cut struct {
	of        *ir.Value
	by        int64
	remainder bool
}

// findCuts returns them, and the least of their divisors.
func findCuts(f *ir.Func) (cuts map[*ir.Value]cut, least int64) {
	cuts = map[*ir.Value]cut{}
	for in := range ir.All(f.Body) {
		if len(in.Args) != 2 || !isAxis(in.Args[0], 0) && !cuts[in.Args[0]].remainder {
			continue
		}
		of, by := in.Args[0], versioning.Period(in)
		if by > 0 {
			if cuts[in.Result()] = (cut{of, by, versioning.IsRemainder(in.Op)}); least == 0 || by < least {
				least = by
			}
		} else if taken := in.Args[1]; in.Op == ir.Sub && taken.Op() == ir.Mul {
			// i - i/w*w
			if q := cuts[taken.Arg(0)]; q.of == of && !q.remainder && taken.Arg(1).Is(q.by) {
				cuts[in.Result()] = cut{of, q.by, true}
			}
		}
	}
	return cuts, least
}

// folded cuts the grid into rows, if the kernel does and they are long enough.
func (v Viewed) folded() Viewed {
	const shortest, longest = 10, 1 << 30
	cuts, width := findCuts(v.Func)
	if width == 0 || width > longest {
		return v
	}
	forced := v.Pipeline.Forces(foldOption)
	if !forced && width < shortest {
		return v
	}
	// Shuffles do better with a short power of two, except at borders or where rows are cut up in turn.
	folded, shuffles := v.fold(cuts, width), width < longRow && width&(width-1) == 0 && !dividesQuotient(v.Func, cuts)
	if pays := hasBorders(folded.analysed()) || !shuffles && picksElements(v.analysed(), cuts); !pays && !forced || !v.Pipeline.Allows(foldOption) {
		return v
	}
	return folded
}

func dividesQuotient(f *ir.Func, cuts map[*ir.Value]cut) bool {
	for in := range ir.All(f.Body) {
		if in.Op.Is(ir.Division) && cuts[in.Args[0]].of != nil && !cuts[in.Args[0]].remainder {
			return true
		}
	}
	return false
}

// picksElements reports whether an address depends on a cut.
func picksElements(f *analysis.Func, cuts map[*ir.Value]cut) bool {
	from := f.Dependents(func(in *ir.Instr) bool { return len(in.Results) == 1 && cuts[in.Result()].of != nil })
	for in := range ir.All(f.Body) {
		if in.Op.IsAccess() && from[in.Args[0]] {
			return true
		}
	}
	return false
}

func (v Viewed) fold(cuts map[*ir.Value]cut, width int64) Viewed {
	rows := map[*ir.Value]*ir.Value{} // by a value that is so many rows plus x
	f := ir.Replace(v.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		if len(in.Results) != 1 {
			return false
		}
		old := in.Result()
		switch c := cuts[old]; {
		case in.Op == ir.ThreadID:
			rows[old] = threadID(r, 1)
		case c.of == nil && in.Op == ir.And && versioning.Period(in) == width && old.Type == ir.I64:
			// The builder has made (i+1)&(w-1) of (i&(w-1)+1)&(w-1).
			r.Set(old, r.OpConst(ir.And, withoutMultiples(r, r.Get(in.Args[0]), width), width-1))
			return true
		case rows[c.of] == nil || c.by%width != 0:
			return false
		case !c.remainder:
			r.Set(old, r.OpConst(ir.DivU, rows[c.of], c.by/width))
			return true
		default:
			rows[old] = r.OpConst(ir.RemU, rows[c.of], c.by/width)
		}
		r.Set(old, r.Op(ir.Add, r.OpConst(ir.Mul, rows[old], width), threadID(r, 0)))
		return true
	})
	view := abi.View{Row: width}
	return v.with(foldOption, view, f, view.Size(v.Pipeline.Facts.Size), [3]int64{width, 0, 1})
}

// withoutMultiples returns a sum without the terms that are multiples of a constant.
func withoutMultiples(r *ir.Rewriter, sum *ir.Value, of int64) *ir.Value {
	form, rest := analysis.AffineOf(sum), r.Int(0)
	for _, t := range form.Terms {
		if t.Scale%of != 0 {
			rest = r.Op(ir.Add, rest, r.OpConst(ir.Mul, t.Value, t.Scale))
		}
	}
	return r.OpConst(ir.Add, rest, form.Constant)
}
