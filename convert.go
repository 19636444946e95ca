package throng

import (
	"math"
	"unsafe"
)

const (
	convertNaN   = "throng.Convert: value is NaN"
	convertRange = "throng.Convert: value out of range"
)

// Convert converts v as Go does, truncating a float towards zero if To is an
// integer type. It panics if v is NaN or outside the range of To, where Go
// would wrap or leave the result open. Infinities convert to floats only.
func Convert[To, From Number](v From) To {
	Assert(v == v, convertNaN) // NaN is the value that differs from itself
	r := To(v)
	switch {
	case isFloat[To]():
		// Only narrowing can overflow, and x-x is NaN for infinite x.
		if isFloat[From]() && unsafe.Sizeof(r) < unsafe.Sizeof(v) {
			Assert(r-r == 0 || v-v != 0, convertRange)
		}
	case isFloat[From]():
		// Both bounds are powers of two, so exact in either float type.
		half := From(uint64(1) << (8*unsafe.Sizeof(r) - 1))
		low, high := From(0), 2*half
		if To(0)-1 < 0 {
			low, high = -half, half
		}
		whole := From(math.Trunc(float64(v)))
		Assert(whole >= low && whole < high, convertRange)
	default:
		Assert(From(r) == v && (r < 0) == (v < 0), convertRange)
	}
	return r
}

func isFloat[T Number]() bool { return T(1)/2 != 0 }
