package legalise

// Division of integers: by constants as in Granlund and Montgomery, "Division by
// invariant integers using multiplication" (1994), and otherwise in float64.

import (
	"math/bits"

	"github.com/throng/throng/internal/ir"
)

func isRemainder(op ir.Op) bool { return op.WithSign() == ir.RemS }

func (e expander) divideByConstant(op ir.Op, x *ir.Value, d int64) *ir.Value {
	var quotient *ir.Value
	switch unsigned := e.Const(x.Type, d).Unsigned(); {
	case d == 0:
		return e.Const(x.Type, 0)
	case op == ir.RemU && unsigned&(unsigned-1) == 0:
		return e.with(ir.And, x, d-1)
	case op.Is(ir.Unsigned):
		quotient = e.unsignedQuotient(x, unsigned)
	case d < 0:
		quotient = e.Op(ir.Sub, e.Const(x.Type, 0), e.signedQuotient(x, -uint64(d)))
	default:
		quotient = e.signedQuotient(x, uint64(d))
	}
	if isRemainder(op) {
		return e.Op(ir.Sub, x, e.with(ir.Mul, quotient, d))
	}
	return quotient
}

// reciprocal returns the low 64 bits of 2^n/d rounded up, and by how much that times d passes 2^n. d is no power of two.
func reciprocal(d uint64, n int64) (m int64, excess uint64) {
	var high, low uint64 = 0, 1 << n
	if n >= 64 {
		high = 1 << (n - 64) // 2^128 is 0 here, and mended below
	}
	rest := high % d
	if n == 128 {
		rest = -d % d
	}
	q, r := bits.Div64(rest, low, d)
	return int64(q + 1), d - r
}

func (e expander) unsignedQuotient(x *ir.Value, d uint64) *ir.Value {
	n, log := x.Type.Bits(), int64(bits.Len64(d)-1)
	if d&(d-1) == 0 {
		return e.with(ir.ShrU, x, log)
	}
	if m, excess := reciprocal(d, n+log); excess <= 1<<log {
		return e.with(ir.ShrU, e.with(ir.MulHighU, x, m), log)
	}
	// The multiplier has one bit more than the type.
	m, _ := reciprocal(d, n+log+1)
	high := e.with(ir.MulHighU, x, m)
	return e.with(ir.ShrU, e.Op(ir.Add, high, e.with(ir.ShrU, e.Op(ir.Sub, x, high), 1)), log)
}

func (e expander) signedQuotient(x *ir.Value, d uint64) *ir.Value {
	n, log := x.Type.Bits(), int64(bits.Len64(d)-1)
	switch {
	case d == 1:
		return x
	case d&(d-1) == 0:
		return e.with(ir.ShrS, e.Op(ir.Add, x, e.with(ir.ShrU, e.with(ir.ShrS, x, n-1), n-log)), log)
	}
	negative := e.with(ir.ShrU, x, n-1)
	if m, excess := reciprocal(d, n+log-1); excess <= 1<<log {
		return e.Op(ir.Add, e.with(ir.ShrS, e.with(ir.MulHighS, x, m), log-1), negative)
	}
	m, _ := reciprocal(d, n+log)
	return e.Op(ir.Add, e.with(ir.ShrS, e.Op(ir.Add, e.with(ir.MulHighS, x, m), x), log), negative)
}

// divide is for vectors. A float64 quotient of 32-bit integers truncates to the
// right one. So does one of natural numbers below 2^51, which most 64-bit integers are.
func (e expander) divide(op ir.Op, x, y *ir.Value) *ir.Value {
	t, double := x.Type, x.Type.With(ir.F64)
	finish := func(quotient *ir.Value) *ir.Value {
		if isRemainder(op) {
			quotient = e.Op(ir.Sub, x, e.do(ir.Mul, quotient, y))
		}
		return e.Op(ir.Select, e.with(ir.Eq, y, 0), e.Const(t, 0), quotient)
	}
	natural := func(x, y *ir.Value) *ir.Value { return e.smallToInt(e.do(ir.Trunc, e.Op(ir.FDiv, x, y))) }
	switch {
	case t.Bits() == 64:
		large := e.with(ir.Ne, e.with(ir.ShrU, e.Op(ir.Or, x, y), 51), 0)
		return e.unless(large, func() *ir.Value { return finish(natural(e.smallToFloat(x), e.smallToFloat(y))) }, op, t, x, y)
	case op.Is(ir.Unsigned):
		return finish(e.Convert(ir.Wrap, t, natural(e.apply(ir.UToF, double, x), e.apply(ir.UToF, double, y))))
	}
	return finish(e.apply(ir.FToS, t, e.Op(ir.FDiv, e.apply(ir.SToF, double, x), e.apply(ir.SToF, double, y))))
}
