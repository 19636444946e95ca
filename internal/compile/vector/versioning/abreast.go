package versioning

// Values that move along x together.

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// compareAbreast compares two values that have one stride by their difference, which is
// uniform. All threads then leave a loop such as "for j := i-r; j <= i+r; j++" together.
func compareAbreast(f *analysis.Func) *ir.Func {
	shapes := f.Uniformity()
	abreast := func(in *ir.Instr) bool {
		if !in.Op.Is(ir.IntCompare) || in.Op.Is(ir.Unsigned) || !shapes.Of(in.Args[0]).Affine() || shapes.Of(in.Args[0]) != shapes.Of(in.Args[1]) {
			return false
		}
		full := analysis.Full(in.Args[0].Type)
		x, y := f.Ranges().Operands(in)
		return x.Union(y).In(analysis.Interval{Lo: full.Lo / 2, Hi: full.Hi / 2})
	}
	return ir.ReplaceSome(f.Func, abreast, func(r *ir.Rewriter, in *ir.Instr) bool {
		r.Set(in.Result(), r.OpConst(in.Op, r.Op(ir.Sub, r.Get(in.Args[0]), r.Get(in.Args[1])), 0))
		return true
	})
}
