package versioning

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// speculateInts expects int(x) of a float to be small enough that an index made from it
// fits 32 bits. A float that does not fit gives an extreme here, which fails the guard.
func speculateInts(f *analysis.Func) *ir.Func {
	if !ir.Contains(f.Body, ir.FToS) {
		return f.Func
	}
	replayable, scaled, strides := findReplayable(f), findScaled(f.Func), findStrides(f.Func)
	picks := func(in *ir.Instr) bool {
		if in.Op != ir.FToS || in.Result().Type != ir.I64 || !replayable[in] {
			return false
		}
		return f.Uniformity().Of(in.Result()).Varying || strides[in.Result()] > 0
	}
	return ir.ReplaceSome(f.Func, picks, func(r *ir.Rewriter, in *ir.Instr) bool {
		most := int64(1 << 29) // leaves room for a few more terms
		if scaled[in.Result()] {
			most = analysis.Magnitudes[0] - 16
		} else if stride := strides[in.Result()]; stride > 1 {
			most = max(most/stride, 2)
		}
		n := r.Convert(ir.FToS, ir.I32, r.Get(in.Args[0]))
		if isNatural(in.Args[0]) {
			guard(r, r.OpConst(ir.LtU, n, most))
		} else {
			guard(r, r.Op(ir.And, r.Op(ir.LtS, r.Const(ir.I32, -most), n), r.OpConst(ir.LtS, n, most)))
		}
		r.Set(in.Result(), r.Convert(ir.SExt, ir.I64, n))
		return true
	})
}

// findScaled finds the values that are multiplied by a variable, as a row number is.
func findScaled(f *ir.Func) map[*ir.Value]bool {
	scaled := map[*ir.Value]bool{}
	for in := range ir.All(f.Body) {
		if in.Op != ir.Mul || in.Args[1].IsConst {
			continue
		}
		for _, v := range in.Args {
			for scaled[v] = true; v.Op() == ir.Add && v.Arg(1).IsConst; v = v.Arg(0) {
				scaled[v.Arg(0)] = true
			}
		}
	}
	return scaled
}

// findStrides finds by how many elements each term of an index moves it, where that is a constant.
func findStrides(f *ir.Func) map[*ir.Value]int64 {
	strides := map[*ir.Value]int64{}
	for in := range ir.All(f.Body) {
		if !in.Op.IsAccess() {
			continue
		}
		for _, t := range analysis.AffineOf(in.Args[0]).Terms {
			strides[t.Value] = max(strides[t.Value], max(t.Scale, -t.Scale)/in.AccessSize())
		}
	}
	return strides
}

// isNatural reports whether a float has been clamped from below at zero or more, and so is hardly ever negative.
func isNatural(v *ir.Value) bool {
	switch v.Op() {
	case ir.Select:
		c, bound, x := v.Arg(0), v.Arg(1), v.Arg(2)
		clamps := (c.Op() == ir.FLt || c.Op() == ir.FLe) && bound.IsConst && bound.Float() >= 0
		return clamps && (c.Arg(0) == x && c.Arg(1) == bound || c.Arg(1) == x && isNatural(x))
	case ir.FMin:
		return isNatural(v.Arg(0)) || isNatural(v.Arg(1))
	case ir.Floor, ir.Trunc:
		return isNatural(v.Arg(0))
	}
	return v.Op() == ir.FAbs
}
