package combine

import (
	"math"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// reduceStrength picks operations that are one quick instruction of AVX, where they give the same.
func reduceStrength(f *analysis.Func) *ir.Func {
	picks := func(in *ir.Instr) bool {
		op := in.Op
		return (op == ir.Mul || op == ir.LtU || op == ir.LeU || op == ir.Select && in.Args[0].Op() == ir.FLt) && f.Uniformity().Of(in.Result()).Varying
	}
	return opt.Sweep(ir.ReplaceSome(f.Func, picks, func(r *ir.Rewriter, in *ir.Instr) bool {
		var v *ir.Value
		switch args := r.GetAll(in.Args); in.Op {
		case ir.Select:
			v = extreme(r.Builder, args[0], args[1], args[2])
		case ir.Mul:
			v = shortProduct(r.Builder, f, in, args[0], args[1])
		case ir.LtU, ir.LeU:
			if a, b := f.Ranges().Operands(in); a.Lo >= 0 && b.Lo >= 0 {
				v = r.Op(in.Op.WithSign(), args...)
			}
		}
		if v != nil {
			r.Set(in.Result(), v)
		}
		return v != nil
	}))
}

func extreme(b *ir.Builder, c, x, y *ir.Value) *ir.Value {
	switch {
	case c.Op() == ir.FLt && c.Arg(0) == x && c.Arg(1) == y:
		return b.Op(ir.Lesser, x, y)
	case c.Op() == ir.FLt && c.Arg(0) == y && c.Arg(1) == x:
		return b.Op(ir.Greater, x, y)
	}
	return nil
}

// shortProduct multiplies half-width numbers, if that will do. It takes half the time, or less.
func shortProduct(b *ir.Builder, f *analysis.Func, in *ir.Instr, x, y *ir.Value) *ir.Value {
	first, last := f.Ranges().Operands(in)
	switch both := first.Union(last); {
	case y.IsConst && y.Bits&(y.Bits-1) == 0:
	case y.Type == ir.I64 && both.In(analysis.Interval{Hi: math.MaxUint32}):
		return b.Op(ir.MulLowU, x, y)
	case y.Type == ir.I64 && both.Fits32():
		return b.Op(ir.MulLowS, x, y)
	case y.Type != ir.I32:
	case !f.Liveness().HighUsed(in.Result()):
		return halves(b, ir.Mul, x, y)
	case both.In(signed16) && (first.Lo >= 0 || last.Lo >= 0):
		return b.Op(ir.DotHalves, x, y) // one of the high halves is zero
	}
	return nil
}
