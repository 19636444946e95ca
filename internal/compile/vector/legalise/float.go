package legalise

// Expansions of float arithmetic and conversions. All are exact.

import (
	"math"

	"github.com/throng/throng/internal/ir"
)

func (e expander) bitsOf(x *ir.Value) *ir.Value { return e.Cast(x.Type.Int(), x) }

func (e expander) float(op ir.Op, x, y *ir.Value) *ir.Value {
	switch t := x.Type; op {
	case ir.Lesser:
		return e.Op(ir.Select, e.Op(ir.FLt, x, y), x, y)
	case ir.Greater:
		return e.Op(ir.Select, e.Op(ir.FLt, y, x), x, y)
	case ir.FMin:
		// The two differ only for NaN and zeros, and then their union is a NaN or -0.
		return e.Cast(t, e.Op(ir.Or, e.bitsOf(e.do(ir.Lesser, x, y)), e.bitsOf(e.do(ir.Lesser, y, x))))
	case ir.FMax:
		return e.Op(ir.FNeg, e.do(ir.FMin, e.Op(ir.FNeg, x), e.Op(ir.FNeg, y)))
	case ir.Copysign:
		return e.Cast(t, e.Op(ir.Or, e.with(ir.And, e.bitsOf(x), ^signBit(t)), e.with(ir.And, e.bitsOf(y), signBit(t))))
	case ir.Round:
		// Adding a full half would round 0.49999999999999994 up.
		return e.do(ir.Trunc, e.Op(ir.FAdd, x, e.do(ir.Copysign, e.Const(t, e.Float(t, 0.5).Bits-1), x)))
	}
	return nil
}

// A natural number below 2^52 is the low bits of its sum with that.
var twoTo52 = int64(math.Float64bits(0x1p52))

func (e expander) smallToFloat(x *ir.Value) *ir.Value {
	sum := e.Cast(ir.F64, e.with(ir.Or, x, twoTo52))
	return e.Op(ir.FSub, sum, e.Const(sum.Type, twoTo52))
}

func (e expander) smallToInt(x *ir.Value) *ir.Value {
	return e.with(ir.Xor, e.bitsOf(e.Op(ir.FAdd, x, e.Const(x.Type, twoTo52))), twoTo52)
}

// joined returns high*scale + low. Both terms are exact, so it rounds once.
func (e expander) joined(high *ir.Value, scale float64, low *ir.Value) *ir.Value {
	return e.Op(ir.FAdd, e.Op(ir.FMul, high, e.Float(high.Type, scale)), low)
}

func (e expander) conversion(op ir.Op, t ir.Type, x *ir.Value) *ir.Value {
	switch from, long := x.Type, x.Type.Bits() == 64; {
	case op == ir.FToU:
		return e.toUnsigned(t, x)
	case op == ir.FToS && !long:
		return e.apply(op, t, e.Convert(ir.FExt, from.With(ir.F64), x))
	case op == ir.FToS:
		large := e.Op(ir.Not, e.Op(ir.FLt, e.Op(ir.FAbs, x), e.Float(from, 0x1p31)))
		return e.unless(large, func() *ir.Value { return e.Convert(ir.SExt, t, e.apply(op, t.With(ir.I32), x)) }, op, t, x)
	case !long && t.Bits() == 64:
		return e.smallToFloat(e.Convert(ir.ZExt, t.Int(), x))
	case !long:
		return e.joined(e.apply(ir.SToF, t, e.with(ir.ShrU, x, 16)), 0x1p16, e.apply(ir.SToF, t, e.with(ir.And, x, 0xffff)))
	case t.IsVector() && t.Bits() == 64:
		high := e.smallToFloat(e.with(ir.ShrU, x, 32))
		if op == ir.SToF {
			high = e.Op(ir.FSub, e.smallToFloat(e.with(ir.Xor, e.with(ir.ShrU, x, 32), 1<<31)), e.Float(t, 0x1p31))
		}
		return e.joined(high, 0x1p32, e.smallToFloat(e.with(ir.And, x, lowHalf)))
	case !t.IsVector():
		// Halving keeps the lowest bit, which may decide the rounding.
		large := e.with(ir.LtS, x, 0)
		f := e.Convert(ir.SToF, t, e.Op(ir.Select, large, e.Op(ir.Or, e.with(ir.ShrU, x, 1), e.with(ir.And, x, 1)), x))
		return e.Op(ir.Select, large, e.Op(ir.FAdd, f, f), f)
	}
	return nil
}

func (e expander) toUnsigned(t ir.Type, x *ir.Value) *ir.Value {
	above := func(bound float64) *ir.Value { return e.Op(ir.FLe, e.Float(x.Type, bound), x) }
	high, least := e.Op(ir.And, above(0x1p63), e.Op(ir.Not, above(0x1p64))), e.Const(t, math.MinInt64)
	n := e.apply(ir.FToS, t, e.Op(ir.Select, high, e.Op(ir.FSub, x, e.Float(x.Type, 0x1p63)), x))
	return e.Op(ir.Select, high, e.Op(ir.Xor, n, least), e.Op(ir.Select, e.with(ir.LtS, n, 0), least, n))
}
