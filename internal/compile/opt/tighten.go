package opt

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// tightenAll uses ranges to drop checks and masks that cannot matter, and to pick cheaper operations.
func tightenAll(f *analysis.Func) *ir.Func {
	return ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		if !in.Op.Is(ir.Lanewise) || in.Op == ir.Select || in.Args[0].Type.IsFloat() || in.Result().Type.IsFloat() {
			return false
		}
		v := tighten(r, f.Ranges(), in)
		if v != nil {
			r.Set(in.Result(), v)
		}
		return v != nil
	})
}

func tighten(r *ir.Rewriter, ranges *analysis.Ranges, in *ir.Instr) *ir.Value {
	if z := ranges.Of(in.Result()); z.Lo == z.Hi {
		return r.Const(in.Result().Type, z.Lo)
	}
	a, b := ranges.Operands(in)
	x, y := r.Get(in.Args[0]), r.Get(in.Args[len(in.Args)-1])
	natural := a.Lo >= 0 && b.Lo >= 0
	switch op := in.Op; {
	case op == ir.And && natural && y.IsConst && y.Bits&(y.Bits+1) == 0 && a.Hi <= y.Bits,
		op == ir.MaxS && a.Lo >= b.Hi, op == ir.MinS && a.Hi <= b.Lo:
		return x
	case (op == ir.DivS || op == ir.RemS) && natural && y.IsConst:
		return r.Op(op.WithoutSign(), x, y)
	case op == ir.ShrS && a.Lo >= 0:
		return r.Op(ir.ShrU, x, y)
	case (op == ir.LtU || op == ir.LeU) && natural:
		// A loop's condition often settles its bounds check.
		if signed := r.Op(op.WithSign(), x, y); signed.IsConst {
			return signed
		}
	case op == ir.SExt || op == ir.ZExt && natural:
		return widen(r, ranges, in.Args[0], 0)
	}
	return nil
}

// widen sign-extends v. It moves the extension inside arithmetic that cannot
// overflow, so that an index written in int32 is still seen to be consecutive.
func widen(r *ir.Rewriter, ranges *analysis.Ranges, v *ir.Value, depth int) *ir.Value {
	const maxDepth = 4
	switch op := v.Op(); {
	case op == ir.Wrap:
		if a, _ := ranges.Operands(v.Def); a.Fits32() {
			return r.Get(v.Arg(0))
		}
	case depth < maxDepth && (op == ir.Add || op == ir.Sub || op == ir.Mul):
		if ranges.NeverWraps(v.Def) {
			return r.Op(op, widen(r, ranges, v.Arg(0), depth+1), widen(r, ranges, v.Arg(1), depth+1))
		}
	}
	return r.Convert(ir.SExt, ir.I64, r.Get(v))
}
