package check

// Arithmetic. The table of operations has the meaning of all. A common one also
// has a closure here, so that Go inlines it into the loop over the lanes.

import (
	"math"
	"math/bits"

	"github.com/throng/throng/internal/ir"
)

func each[T, R number](active []lane, d []R, x []T, f func(T) R) []lane {
	x = x[:len(d)]
	for _, i := range active {
		d[i] = f(x[i])
	}
	return active
}

func zip[T, R number](active []lane, d []R, x, y []T, f func(a, b T) R) []lane {
	x, y = x[:len(d)], y[:len(d)]
	for _, i := range active {
		d[i] = f(x[i], y[i])
	}
	return active
}

func truth(c bool) int32 {
	if c {
		return 1
	}
	return 0
}

func (c *compiler) compute(in *ir.Instr) step {
	if fast := c.inlined(in); fast != nil {
		return fast
	}
	from, to, d, operands := in.Args[0].Type, in.Result().Type, c.of(in.Result()), c.words(in.Args)
	return func(active []lane) []lane {
		var x [3]int64
		for _, i := range active {
			operands(x[:0], i)
			d.set(to, i, in.Op.Apply(from, to, x[0], x[1], x[2]))
		}
		return active
	}
}

// inlined returns nil if the operation has no closure of its own.
func (c *compiler) inlined(in *ir.Instr) step {
	first, last := in.Args[0], in.Args[len(in.Args)-1]
	t, d, x, y := in.Result().Type, c.of(in.Result()), c.of(first), c.of(last)
	switch op := in.Op; {
	case op == ir.Bitcast:
		return move(t, d, x)
	case op == ir.Select && isLong(t):
		return choose[int64](d, x, c.of(in.Args[1]), y)
	case op == ir.Select:
		return choose[int32](d, x, c.of(in.Args[1]), y)
	case op == ir.FMA && t == ir.F64:
		return fma(view[float64](d), view[float64](x), view[float64](c.of(in.Args[1])), view[float64](y))
	case op == ir.FToS || op == ir.FToU:
		return nil // Go leaves open what does not fit
	case op.Is(ir.Conversion):
		return conversion(op, t, first.Type, d, x)
	// Operations on a float's sign must leave the rest of a NaN alone.
	case !first.Type.IsFloat(), op == ir.Copysign, op == ir.FNeg, op == ir.FAbs:
		if isLong(first.Type) {
			return integer[int64, uint64](op, d, x, y)
		}
		return integer[int32, uint32](op, d, x, y)
	case first.Type == ir.F64:
		return float[float64](op, d, x, y)
	}
	return float[float32](in.Op, d, x, y)
}

func integer[S int32 | int64, U uint32 | uint64](op ir.Op, result, first, last column) step {
	d, x, y, holds := view[S](result), view[S](first), view[S](last), view[int32](result)
	top := S(bits.Len64(uint64(^U(0))) - 1)
	sign := S(1) << top
	switch op {
	case ir.Add:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b S) S { return a + b }) }
	case ir.Sub:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b S) S { return a - b }) }
	case ir.Mul:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b S) S { return a * b }) }
	case ir.And:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b S) S { return a & b }) }
	case ir.Or:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b S) S { return a | b }) }
	case ir.Xor:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b S) S { return a ^ b }) }
	case ir.Shl:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b S) S { return a << (b & top) }) }
	case ir.ShrS:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b S) S { return a >> (b & top) }) }
	case ir.ShrU:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b S) S { return S(U(a) >> (b & top)) }) }
	case ir.MinS:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b S) S { return min(a, b) }) }
	case ir.MaxS:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b S) S { return max(a, b) }) }
	case ir.MinU:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b S) S { return S(min(U(a), U(b))) }) }
	case ir.MaxU:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b S) S { return S(max(U(a), U(b))) }) }
	case ir.Copysign:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b S) S { return a&^sign | b&sign }) }
	case ir.FNeg:
		return func(l []lane) []lane { return each(l, d, x, func(a S) S { return a ^ sign }) }
	case ir.FAbs:
		return func(l []lane) []lane { return each(l, d, x, func(a S) S { return a &^ sign }) }
	case ir.Not:
		return func(l []lane) []lane { return each(l, d, x, func(a S) S { return a ^ 1 }) }
	case ir.Clz:
		return func(l []lane) []lane {
			return each(l, d, x, func(a S) S { return top + 1 - S(bits.Len64(uint64(U(a)))) })
		}
	case ir.Ctz:
		return func(l []lane) []lane {
			return each(l, d, x, func(a S) S { return min(S(bits.TrailingZeros64(uint64(a))), top+1) })
		}
	case ir.Popcount:
		return func(l []lane) []lane { return each(l, d, x, func(a S) S { return S(bits.OnesCount64(uint64(U(a)))) }) }
	case ir.Eq:
		return func(l []lane) []lane { return zip(l, holds, x, y, func(a, b S) int32 { return truth(a == b) }) }
	case ir.Ne:
		return func(l []lane) []lane { return zip(l, holds, x, y, func(a, b S) int32 { return truth(a != b) }) }
	case ir.LtS:
		return func(l []lane) []lane { return zip(l, holds, x, y, func(a, b S) int32 { return truth(a < b) }) }
	case ir.LeS:
		return func(l []lane) []lane { return zip(l, holds, x, y, func(a, b S) int32 { return truth(a <= b) }) }
	case ir.LtU:
		return func(l []lane) []lane { return zip(l, holds, x, y, func(a, b S) int32 { return truth(U(a) < U(b)) }) }
	case ir.LeU:
		return func(l []lane) []lane { return zip(l, holds, x, y, func(a, b S) int32 { return truth(U(a) <= U(b)) }) }
	}
	return nil
}

func float[F float32 | float64](op ir.Op, result, first, last column) step {
	d, x, y, holds := view[F](result), view[F](first), view[F](last), view[int32](result)
	switch op {
	case ir.FAdd:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b F) F { return a + b }) }
	case ir.FSub:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b F) F { return a - b }) }
	case ir.FMul:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b F) F { return a * b }) }
	case ir.FDiv:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b F) F { return a / b }) }
	case ir.FMin:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b F) F { return min(a, b) }) }
	case ir.FMax:
		return func(l []lane) []lane { return zip(l, d, x, y, func(a, b F) F { return max(a, b) }) }
	case ir.Sqrt:
		return func(l []lane) []lane { return each(l, d, x, func(a F) F { return F(math.Sqrt(float64(a))) }) }
	case ir.Floor:
		return func(l []lane) []lane { return each(l, d, x, func(a F) F { return F(math.Floor(float64(a))) }) }
	case ir.Ceil:
		return func(l []lane) []lane { return each(l, d, x, func(a F) F { return F(math.Ceil(float64(a))) }) }
	case ir.Trunc:
		return func(l []lane) []lane { return each(l, d, x, func(a F) F { return F(math.Trunc(float64(a))) }) }
	case ir.Round:
		return func(l []lane) []lane { return each(l, d, x, func(a F) F { return F(math.Round(float64(a))) }) }
	case ir.RoundEven:
		return func(l []lane) []lane { return each(l, d, x, func(a F) F { return F(math.RoundToEven(float64(a))) }) }
	case ir.FEq:
		return func(l []lane) []lane { return zip(l, holds, x, y, func(a, b F) int32 { return truth(a == b) }) }
	case ir.FNe:
		return func(l []lane) []lane { return zip(l, holds, x, y, func(a, b F) int32 { return truth(a != b) }) }
	case ir.FLt:
		return func(l []lane) []lane { return zip(l, holds, x, y, func(a, b F) int32 { return truth(a < b) }) }
	case ir.FLe:
		return func(l []lane) []lane { return zip(l, holds, x, y, func(a, b F) int32 { return truth(a <= b) }) }
	}
	return nil
}

func fma(d, x, y, z []float64) step {
	return func(active []lane) []lane {
		for _, i := range active {
			d[i] = math.FMA(x[i], y[i], z[i])
		}
		return active
	}
}

func choose[T int32 | int64](result, condition, yes, no column) step {
	d, holds, x, y := view[T](result), view[int32](condition), view[T](yes), view[T](no)
	return func(active []lane) []lane {
		for _, i := range active {
			d[i] = y[i] ^ (x[i]^y[i])&-T(holds[i])
		}
		return active
	}
}

func move(t ir.Type, d, x column) step {
	if isLong(t) {
		return convert[int64, int64](d, x)
	}
	return convert[int32, int32](d, x)
}

func conversion(op ir.Op, to, from ir.Type, d, x column) step {
	switch unsigned := op.Is(ir.Unsigned); {
	case from == ir.F32:
		return convertTo[float32](to, d, x)
	case from == ir.F64:
		return convertTo[float64](to, d, x)
	case from == ir.I32 && unsigned:
		return convertTo[uint32](to, d, x)
	case from == ir.I32:
		return convertTo[int32](to, d, x)
	case unsigned:
		return convertTo[uint64](to, d, x)
	}
	return convertTo[int64](to, d, x)
}

func convertTo[From number](to ir.Type, d, x column) step {
	switch to {
	case ir.F32:
		return convert[float32, From](d, x)
	case ir.F64:
		return convert[float64, From](d, x)
	case ir.I32:
		return convert[int32, From](d, x)
	}
	return convert[int64, From](d, x)
}

func convert[To, From number](result, operand column) step {
	d, x := view[To](result), view[From](operand)
	return func(active []lane) []lane {
		for _, i := range active {
			d[i] = To(x[i])
		}
		return active
	}
}
