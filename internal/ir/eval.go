package ir

// The meaning of operations on constants.

import (
	"math"
	"math/bits"
)

// Eval applies an operation with result type t to constants. It reports false
// if the result is not fixed, or op is not arithmetic.
func Eval(op Op, t Type, args []*Value) (int64, bool) {
	if op < Add || op > Select {
		return 0, false
	}
	for _, a := range args {
		if !a.IsConst {
			return 0, false
		}
	}
	x, y := args[0], args[len(args)-1]
	var r int64
	var ok bool
	switch {
	case op == Select:
		r, ok = args[2-x.Bits].Bits, true
	case op == Bitcast:
		r, ok = x.Bits, true
	case x.Type.IsFloat():
		r, ok = evalFloat(op, t, x, y)
	default:
		r, ok = evalInt(op, t, x, y)
	}
	if t.Size() == 4 {
		r = int64(int32(r))
	}
	return r, ok
}

// Unsigned returns an integer constant without sign.
func (v *Value) Unsigned() uint64 {
	if v.Type == I32 {
		return uint64(uint32(v.Bits))
	}
	return uint64(v.Bits)
}

func truth(c bool) (int64, bool) {
	if c {
		return 1, true
	}
	return 0, true
}

func floatBits(t Type, x float64) (int64, bool) {
	if t == F32 {
		return int64(math.Float32bits(float32(x))), true
	}
	return int64(math.Float64bits(x)), true
}

func evalInt(op Op, t Type, a, b *Value) (int64, bool) {
	x, y, ux, uy, width := a.Bits, b.Bits, a.Unsigned(), b.Unsigned(), a.Type.Bits()
	if op >= DivS && op <= RemU && y == 0 {
		return 0, false
	}
	switch op {
	case Add:
		return x + y, true
	case Sub:
		return x - y, true
	case Mul:
		return x * y, true
	case DivS:
		return x / y, true
	case DivU:
		return int64(ux / uy), true
	case RemS:
		return x % y, true
	case RemU:
		return int64(ux % uy), true
	case And:
		return x & y, true
	case Or:
		return x | y, true
	case Xor:
		return x ^ y, true
	case Shl:
		return x << (y & (width - 1)), true
	case ShrS:
		return x >> (y & (width - 1)), true
	case ShrU:
		return int64(ux >> (y & (width - 1))), true
	case MinS:
		return min(x, y), true
	case MaxS:
		return max(x, y), true
	case MinU:
		return int64(min(ux, uy)), true
	case MaxU:
		return int64(max(ux, uy)), true
	case Clz:
		return width - int64(bits.Len64(ux)), true
	case Ctz:
		return min(int64(bits.TrailingZeros64(ux)), width), true
	case Popcount:
		return int64(bits.OnesCount64(ux)), true
	case Not:
		return x ^ 1, true
	case Eq:
		return truth(x == y)
	case Ne:
		return truth(x != y)
	case LtS:
		return truth(x < y)
	case LeS:
		return truth(x <= y)
	case LtU:
		return truth(ux < uy)
	case LeU:
		return truth(ux <= uy)
	case SExt, Wrap:
		return x, true
	case ZExt:
		return int64(ux), true
	case SToF:
		if t == F32 {
			return floatBits(t, float64(float32(x)))
		}
		return floatBits(t, float64(x))
	case UToF:
		if t == F32 {
			return floatBits(t, float64(float32(ux)))
		}
		return floatBits(t, float64(ux))
	}
	return 0, false
}

// evalFloat works in float64. Rounding that to float32 gives what float32
// arithmetic would, since 53 >= 2*24+2 (Figueroa, "When is double rounding
// innocuous?", 1995).
func evalFloat(op Op, t Type, a, b *Value) (int64, bool) {
	x, y := a.Float(), b.Float()
	switch op {
	case FEq:
		return truth(x == y)
	case FNe:
		return truth(x != y)
	case FLt:
		return truth(x < y)
	case FLe:
		return truth(x <= y)
	case FAdd:
		return floatBits(t, x+y)
	case FSub:
		return floatBits(t, x-y)
	case FMul:
		return floatBits(t, x*y)
	case FDiv:
		return floatBits(t, x/y)
	case FMin:
		return floatBits(t, min(x, y))
	case FMax:
		return floatBits(t, max(x, y))
	case Copysign:
		return floatBits(t, math.Copysign(x, y))
	case FNeg:
		return floatBits(t, -x)
	case FAbs:
		return floatBits(t, math.Abs(x))
	case Sqrt:
		return floatBits(t, math.Sqrt(x))
	case Floor:
		return floatBits(t, math.Floor(x))
	case Ceil:
		return floatBits(t, math.Ceil(x))
	case Trunc:
		return floatBits(t, math.Trunc(x))
	case Round:
		return floatBits(t, math.Round(x))
	case RoundEven:
		return floatBits(t, math.RoundToEven(x))
	case FExt, FRound:
		return floatBits(t, x)
	case FToS:
		return int64(x), math.Abs(x) < math.Ldexp(1, int(t.Bits())-1)
	case FToU:
		return int64(uint64(x)), x >= 0 && x < 1<<64
	}
	return 0, false
}
