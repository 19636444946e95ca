package plan

// Short rows of a known length w, run as one long row. y*w+x is then the thread's index i, and x and y alone are i%w and i/w.

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

// flattened merges x with the next axes, for as long as that pays.
func (v Viewed) flattened(t target.Target) Viewed {
	for v.Merged < 2 {
		width, forced := v.Pipeline.Facts.Exact[0], v.Pipeline.Forces(flattenOption)
		if width == 0 || width > longRow && !forced || !analysis.UsesAxis(v.Func, 1) && !analysis.UsesAxis(v.Func, 2) {
			break
		}
		flat, divides := v.flatten(width)
		if !forced && divides && !paysToDivide(v.analysed(), flat.analysed(), t.Lanes()) || !v.Pipeline.Allows(flattenOption) {
			break
		}
		v = flat
	}
	return v
}

// paysToDivide compares a kernel's short rows with a long one in which it has to work out x or y.
func paysToDivide(rows, flat *analysis.Func, lanes int) bool {
	width := rows.Facts.Exact[0]
	return width < int64(lanes) && vectorCost(flat, lanes) < min(costInRow(vectorCost(rows, lanes), width, lanes), scalarCost(rows)+rowCycles/float64(width))
}

// flatten merges y into x, and reports whether either is still needed by itself.
func (v Viewed) flatten(width int64) (flat Viewed, divides bool) {
	alone := map[*ir.Value]bool{}
	f := ir.Replace(v.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		switch {
		case in.Op == ir.ThreadID && in.Imm == 2:
			r.Set(in.Result(), threadID(r, 1))
		case in.Op == ir.ThreadID:
			r.Set(in.Result(), r.OpConst([...]ir.Op{ir.RemU, ir.DivU}[in.Imm], threadID(r, 0), width))
			alone[r.Get(in.Result())] = width > 1
		case in.Op == ir.Add || in.Op == ir.Sub:
			rest, scale := withoutRank(in.Result(), width)
			if scale == 0 || slices.ContainsFunc(in.Args, func(a *ir.Value) bool { _, scale := withoutRank(a, width); return scale != 0 }) {
				return false
			}
			constant := rest.Constant
			rest.Constant = 0
			r.Set(in.Result(), r.OpConst(ir.Add, r.Op(ir.Add, rest.Build(r), r.OpConst(ir.Mul, threadID(r, 0), scale)), constant))
		default:
			return false
		}
		return true
	})
	for in := range ir.All(opt.Sweep(f).Body) {
		divides = divides || len(in.Results) == 1 && alone[in.Result()]
	}
	view, facts := v.View, v.Pipeline.Facts
	view.Merged++
	size := [3]int64{min(facts.Size[1], math.MaxInt64/width) * width, facts.Size[2], 1}
	return v.with(flattenOption, view, f, size, [3]int64{width * facts.Exact[1], facts.Exact[2], 1}), divides
}

// withoutRank takes a multiple of y*width+x out of a sum. The scale is 0 if there is none.
func withoutRank(sum *ir.Value, width int64) (rest analysis.Affine, scale int64) {
	rest = analysis.AffineOf(sum)
	x := slices.IndexFunc(rest.Terms, func(t analysis.Term) bool { return isAxis(t.Value, 0) })
	y := slices.IndexFunc(rest.Terms, func(t analysis.Term) bool { return isAxis(t.Value, 1) })
	if x < 0 || y < 0 || rest.Terms[y].Scale != rest.Terms[x].Scale*width {
		return rest, 0
	}
	scale = rest.Terms[x].Scale
	rest.Terms = slices.Delete(slices.Delete(rest.Terms, max(x, y), max(x, y)+1), min(x, y), min(x, y)+1)
	return rest, scale
}
