package ir

// Evaluating the meanings that the table of operations gives.

import (
	"math"
	"math/bits"
)

// operands are one lane of each operand, as the Bits of a constant.
type operands struct {
	x, y, z  int64
	from, to Type // the elements of the first operand and of the result
}

// A meaning gives a result for any operands. Only its low bits count, and which NaN it gives does not.
type meaning func(a operands) int64

// Apply returns one lane of the result of a Lanewise operation. from is the type of its first operand.
func (op Op) Apply(from, to Type, x, y, z int64) int64 {
	return to.Normalise(ops[op].meaning(operands{x, y, z, from.Elem(), to.Elem()}))
}

// Eval applies an operation with result type t. It reports false unless that is Lanewise, and the operands are constants.
func Eval(op Op, t Type, args []*Value) (int64, bool) {
	if !op.Is(Lanewise) || op == Bitcast && t.Lanes() != args[0].Type.Lanes() {
		return 0, false
	}
	var lane [3]int64
	for i, a := range args {
		if !a.IsConst {
			return 0, false
		}
		lane[i] = a.Bits
	}
	return op.Apply(args[0].Type, t, lane[0], lane[1], lane[2]), true
}

// ApplyToHalves is the meaning of Halves.
func (op Op) ApplyToHalves(x, y int64) int64 {
	low, high := I16.Normalise(y), I16.Normalise(y>>16)
	if op.Is(Shift | Division) {
		high = low
	}
	return op.Apply(I16, I16, I16.Normalise(x), low, 0)&0xffff | op.Apply(I16, I16, I16.Normalise(x>>16), high, 0)<<16
}

func (t Type) unsigned(bits int64) uint64 { return uint64(bits) << (64 - t.Bits()) >> (64 - t.Bits()) }

func (t Type) float(bits int64) float64 {
	if t.Elem() == F32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(uint64(bits))
}

func (t Type) floatBits(x float64) int64 {
	if t.Elem() == F32 {
		return int64(math.Float32bits(float32(x)))
	}
	return int64(math.Float64bits(x))
}

func (a operands) ux() uint64   { return a.from.unsigned(a.x) }
func (a operands) uy() uint64   { return a.from.unsigned(a.y) }
func (a operands) fx() float64  { return a.from.float(a.x) }
func (a operands) fy() float64  { return a.from.float(a.y) }
func (a operands) count() int64 { return a.y & (a.from.Bits() - 1) }
func (a operands) sign() int64  { return 1 << (a.from.Bits() - 1) }

// round is how float32 arithmetic ends, too. Rounding float64's result gives what float32
// would, since 53 >= 2*24+2 (Figueroa, "When is double rounding innocuous?", 1995).
func (a operands) round(x float64) int64 { return a.to.floatBits(x) }

func ofFloat(f func(float64) float64) meaning {
	return func(a operands) int64 { return a.round(f(a.fx())) }
}

func pick(c bool, x, y int64) int64 {
	if c {
		return x
	}
	return y
}

func truth(c bool) int64 { return pick(c, 1, 0) }

func quotient[T int64 | uint64](x, y T) T {
	if y == 0 {
		return 0
	}
	return x / y
}

func remainder[T int64 | uint64](x, y T) T {
	if y == 0 {
		return 0
	}
	return x % y
}

func leadingZeros(a operands) int64  { return a.from.Bits() - int64(bits.Len64(a.ux())) }
func trailingZeros(a operands) int64 { return min(int64(bits.TrailingZeros64(a.ux())), a.from.Bits()) }

func toFloat[T int64 | uint64](a operands, x T) int64 {
	if a.to == F32 {
		return a.round(float64(float32(x)))
	}
	return a.round(float64(x))
}

func toSigned(a operands) int64 {
	least := int64(-1) << (a.to.Bits() - 1)
	return pick(math.Abs(a.fx()) < -float64(least), int64(a.fx()), least)
}

func toUnsigned(a operands) int64 {
	return pick(a.fx() > -1 && a.fx() < 1<<64, int64(uint64(a.fx())), math.MinInt64)
}

// fused rounds a float32 sum to odd first, so that rounding again is harmless (Boldo and
// Melquiond, "Emulation of a FMA and correctly rounded sums", 2008).
func fused(a operands) int64 {
	x, y, z := a.fx(), a.fy(), a.from.float(a.z)
	sum := math.FMA(x, y, z)
	if a.to == F32 && math.Float64bits(sum)&1 == 0 {
		product := float64(x * y) // exact
		part := sum - product
		if lost := (product - (sum - part)) + (z - part); lost > 0 || lost < 0 {
			sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
		}
	}
	return a.round(sum)
}

func unsignedHighProduct(a operands) int64 {
	high, _ := bits.Mul64(a.ux()<<(64-a.from.Bits()), a.uy())
	return int64(high)
}

func highProduct(a operands) int64 {
	return unsignedHighProduct(a) - pick(a.x < 0, a.y, 0) - pick(a.y < 0, a.x, 0)
}

func dotHalves(a operands) int64 {
	return I16.Normalise(a.x)*I16.Normalise(a.y) + I16.Normalise(a.x>>16)*I16.Normalise(a.y>>16)
}
