package legalise

// Expansions of integer arithmetic. Most are from Warren's "Hacker's Delight".

import (
	"math/bits"

	"github.com/throng/throng/internal/ir"
)

const lowHalf = 1<<32 - 1

func signBit(t ir.Type) int64 { return -1 << (t.Bits() - 1) }

func (e expander) integer(op ir.Op, x, y *ir.Value) *ir.Value {
	switch t := x.Type; op {
	case ir.Ne:
		return e.Op(ir.Not, e.do(ir.Eq, x, y))
	case ir.LeS:
		return e.Op(ir.Not, e.do(ir.LtS, y, x))
	case ir.LtU, ir.LeU:
		return e.compareUnsigned(op, x, y)
	case ir.MinS, ir.MaxS, ir.MinU, ir.MaxU:
		less := ir.LtS
		if op.Is(ir.Unsigned) {
			less = ir.LtU
		}
		if op.WithSign() == ir.MinS {
			return e.Op(ir.Select, e.do(less, x, y), x, y)
		}
		return e.Op(ir.Select, e.do(less, x, y), y, x)
	case ir.ShrS:
		sign := e.do(ir.ShrU, e.Const(t, signBit(t)), y)
		return e.Op(ir.Sub, e.Op(ir.Xor, e.do(ir.ShrU, x, y), sign), sign)
	case ir.Mul:
		cross := e.Op(ir.Add, e.do(ir.MulLowU, e.with(ir.ShrU, x, 32), y), e.do(ir.MulLowU, x, e.with(ir.ShrU, y, 32)))
		return e.Op(ir.Add, e.do(ir.MulLowU, x, y), e.with(ir.Shl, cross, 32))
	case ir.MulLowU:
		return e.do(ir.Mul, e.with(ir.And, x, lowHalf), e.with(ir.And, y, lowHalf))
	case ir.MulLowS:
		return e.do(ir.Mul, e.signedLow(x), e.signedLow(y))
	case ir.DotHalves:
		return e.Op(ir.Add, e.do(ir.Mul, e.signedLow(x), e.signedLow(y)), e.do(ir.Mul, e.with(ir.ShrS, x, 16), e.with(ir.ShrS, y, 16)))
	case ir.MulHighS, ir.MulHighU:
		return e.highProduct(op, x, y)
	case ir.Popcount:
		return e.popcount(x)
	case ir.Ctz:
		return e.popcount(e.Op(ir.And, e.with(ir.Xor, x, -1), e.with(ir.Sub, x, 1)))
	case ir.Clz:
		for n := int64(1); n < t.Bits(); n *= 2 {
			x = e.Op(ir.Or, x, e.with(ir.ShrU, x, n))
		}
		return e.popcount(e.with(ir.Xor, x, -1))
	}
	return nil
}

func (e expander) signedLow(x *ir.Value) *ir.Value {
	return e.with(ir.ShrS, e.with(ir.Shl, x, x.Type.Bits()/2), x.Type.Bits()/2)
}

func (e expander) compareUnsigned(op ir.Op, x, y *ir.Value) *ir.Value {
	switch t := x.Type; {
	case !e.isa.Has(ir.MinU, t, t):
		return e.do(op.WithSign(), e.with(ir.Xor, x, signBit(t)), e.with(ir.Xor, y, signBit(t)))
	case op == ir.LtU:
		return e.Op(ir.Not, e.do(ir.LeU, y, x))
	}
	return e.do(ir.Eq, e.do(ir.MinU, x, y), x)
}

func (e expander) popcount(x *ir.Value) *ir.Value {
	const alternate, pairs, nibbles = 0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f
	x = e.Op(ir.Sub, x, e.with(ir.And, e.with(ir.ShrU, x, 1), alternate))
	x = e.Op(ir.Add, e.with(ir.And, x, pairs), e.with(ir.And, e.with(ir.ShrU, x, 2), pairs))
	x = e.with(ir.And, e.Op(ir.Add, x, e.with(ir.ShrU, x, 4)), nibbles)
	for n := int64(8); n < x.Type.Bits(); n *= 2 {
		x = e.Op(ir.Add, x, e.with(ir.ShrU, x, n))
	}
	return e.with(ir.And, x, 127)
}

// multiplyByConstant uses shifts, if two will do.
func (e expander) multiplyByConstant(x, constant *ir.Value) *ir.Value {
	c := constant.Unsigned()
	lowest := c & -c
	times := func(power uint64) *ir.Value { return e.with(ir.Shl, x, int64(bits.TrailingZeros64(power))) }
	switch {
	case c == 0:
		return constant
	case c == lowest:
		return times(c)
	case constant.Is(-1):
		return e.Op(ir.Sub, e.Const(x.Type, 0), x)
	case x.Type.Bits() == 16 || constant.Bits < 0:
	case bits.OnesCount64(c) == 2:
		return e.Op(ir.Add, times(c-lowest), times(lowest))
	case bits.OnesCount64(c+lowest) == 1:
		return e.Op(ir.Sub, times(c+lowest), times(lowest))
	}
	return nil
}

func (e expander) highProduct(op ir.Op, x, y *ir.Value) *ir.Value {
	high := func(v *ir.Value) *ir.Value { return e.with(ir.ShrU, v, 32) }
	switch {
	case x.Type.Bits() == 32:
		multiply := map[ir.Op]ir.Op{ir.MulHighS: ir.MulLowS, ir.MulHighU: ir.MulLowU}[op]
		x, y = e.Cast(ir.I64, x), e.Cast(ir.I64, y)
		return e.Cast(ir.I32, e.Op(ir.Or, high(e.do(multiply, x, y)), e.with(ir.And, e.do(multiply, high(x), high(y)), ^lowHalf)))
	case op == ir.MulHighS:
		ifNegative := func(a, b *ir.Value) *ir.Value { return e.Op(ir.Select, e.with(ir.LtS, a, 0), b, e.Const(b.Type, 0)) }
		return e.Op(ir.Sub, e.Op(ir.Sub, e.do(ir.MulHighU, x, y), ifNegative(x, y)), ifNegative(y, x))
	}
	first := e.Op(ir.Add, e.do(ir.MulLowU, high(x), y), high(e.do(ir.MulLowU, x, y)))
	second := e.Op(ir.Add, e.do(ir.MulLowU, x, high(y)), e.with(ir.And, first, lowHalf))
	return e.Op(ir.Add, e.Op(ir.Add, e.do(ir.MulLowU, high(x), high(y)), high(first)), high(second))
}
