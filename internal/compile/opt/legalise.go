package opt

import (
	"math"
	"math/bits"

	"github.com/throng/throng/internal/ir"
)

// legalise spells out the operations that targets lack, or do slowly, as Go defines them.
func legalise(f *ir.Func) *ir.Func {
	picks := func(in *ir.Instr) bool {
		return in.Op == ir.Round || (in.Op == ir.DivS || in.Op == ir.RemS || in.Op == ir.FMin || in.Op == ir.FMax) && in.Args[1].IsConst
	}
	return ir.ReplaceSome(f, picks, func(r *ir.Rewriter, in *ir.Instr) bool {
		var v *ir.Value
		switch in.Op {
		case ir.Round:
			// Adding a full half would round 0.49999999999999994 up.
			x := r.Get(in.Args[0])
			almostHalf := r.Const(x.Type, r.Float(x.Type, 0.5).Bits-1)
			v = r.Op(ir.Trunc, r.Op(ir.FAdd, x, r.Op(ir.Copysign, almostHalf, x)))
		case ir.DivS, ir.RemS:
			v = divideByPowerOfTwo(r.Builder, in.Op, r.Get(in.Args[0]), r.Get(in.Args[1]))
		case ir.FMin, ir.FMax:
			v = clamp(r.Builder, in.Op, r.Get(in.Args[0]), r.Get(in.Args[1]))
		}
		if v != nil {
			r.Set(in.Result(), v)
		}
		return v != nil
	})
}

// divideByPowerOfTwo is for 64 bits, where C compilers divide a vector lane by lane.
func divideByPowerOfTwo(b *ir.Builder, op ir.Op, x, d *ir.Value) *ir.Value {
	if x.Type != ir.I64 || !d.IsConst || d.Bits < 2 || d.Bits&(d.Bits-1) != 0 {
		return nil
	}
	rounded := b.Op(ir.Add, x, b.Op(ir.Select, b.OpConst(ir.LtS, x, 0), b.Int(d.Bits-1), b.Int(0)))
	if op == ir.RemS {
		return b.Op(ir.Sub, x, b.OpConst(ir.And, rounded, -d.Bits))
	}
	return b.OpConst(ir.ShrS, rounded, int64(bits.TrailingZeros64(d.Unsigned())))
}

// clamp is min or max against a constant, which needs no care for its NaN or sign.
func clamp(b *ir.Builder, op ir.Op, x, bound *ir.Value) *ir.Value {
	if !bound.IsConst || math.IsNaN(bound.Float()) {
		return nil
	}
	// A zero bound wins a tie if it is the zero that op prefers.
	test := ir.FLt
	if c := bound.Float(); c == 0 && math.Signbit(c) == (op == ir.FMin) {
		test = ir.FLe
	}
	if op == ir.FMin {
		return b.Op(ir.Select, b.Op(test, bound, x), bound, x)
	}
	return b.Op(ir.Select, b.Op(test, x, bound), bound, x)
}

// fuse makes fused multiply-adds where //throng:fast allows them. A relaxed sum stays relaxed.
func fuse(f *ir.Func) *ir.Func {
	product := func(v *ir.Value) bool { return v.Op() == ir.FMul && v.Def.Fast }
	sum := func(in *ir.Instr) bool { return in.Fast && (in.Op == ir.FAdd || in.Op == ir.FSub) }
	return ir.ReplaceSome(f, sum, func(r *ir.Rewriter, in *ir.Instr) bool {
		side := 0
		if product(in.Args[1]) {
			side = 1
		} else if !product(in.Args[0]) {
			return false
		}
		factors, addend := r.GetAll(in.Args[side].Def.Args), r.Get(in.Args[1-side])
		if in.Op == ir.FSub && side == 0 {
			addend = r.Op(ir.FNeg, addend)
		} else if in.Op == ir.FSub {
			factors[0] = r.Op(ir.FNeg, factors[0])
		}
		r.Set(in.Result(), r.Value(ir.FMA, addend.Type, ir.Attrs{Fast: in.Relaxed, Relaxed: in.Relaxed}, factors[0], factors[1], addend))
		return true
	})
}
