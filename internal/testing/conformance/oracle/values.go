package oracle

// Repeatable inputs that mix ordinary values with those that break things.

import (
	"math"
	"math/rand/v2"
	"reflect"
)

// Values returns n values that depend on the seed alone. T is made of numbers,
// bools, arrays and structs.
func Values[T any](seed uint64, n int) []T {
	s := make([]T, n)
	fill(rand.New(rand.NewPCG(seed, 0x6f7261636c65)), reflect.ValueOf(s))
	return s
}

func fill(r *rand.Rand, v reflect.Value) {
	switch {
	case v.CanInt():
		v.SetInt(int64(integer(r, v.Type().Bits())))
	case v.CanUint():
		v.SetUint(integer(r, v.Type().Bits()))
	case v.CanFloat():
		v.SetFloat(float(r, v.Type().Bits()))
	case v.CanComplex():
		v.SetComplex(complex(float(r, v.Type().Bits()/2), float(r, v.Type().Bits()/2)))
	case v.Kind() == reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	case v.Kind() == reflect.Struct:
		for _, f := range v.Fields() {
			// NewAt makes unexported fields settable.
			fill(r, reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem())
		}
	default:
		for k := range v.Len() {
			fill(r, v.Index(k))
		}
	}
}

func integer(r *rand.Rand, bits int) uint64 {
	switch r.IntN(8) {
	case 0: // around zero, or around the sign bit
		return r.Uint64N(2)<<(bits-1) + r.Uint64N(3) - 1
	case 1: // around a power of two
		return 1<<r.IntN(bits) + r.Uint64N(3) - 1
	case 2, 3:
		return r.Uint64N(100) - 20
	}
	return r.Uint64()
}

var edgeFloats = []float64{
	0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN(),
	math.MaxFloat32, math.SmallestNonzeroFloat32, 1 << 24, 1 << 31, -(1 << 31), 1 << 53, 1 << 63,
}

func float(r *rand.Rand, bits int) float64 {
	switch k := r.IntN(16); {
	case k == 0:
		return edgeFloats[r.IntN(len(edgeFloats))]
	case k == 1 && bits == 32:
		return float64(math.Float32frombits(r.Uint32()))
	case k == 1:
		return math.Float64frombits(r.Uint64())
	case k < 5: // ties for rounding, and equal pairs for comparisons
		return float64(r.IntN(41)-20) / 4
	}
	return math.Ldexp(float64(int64(r.Uint64())), r.IntN(14)-66)
}
