package batch

// What kernels call, mostly to keep clear of what Go leaves open.

import (
	"iter"
	"math"
)

// Bits32 returns the bits of f, with one pattern for every NaN.
func Bits32(f float32) uint32 {
	if f != f {
		return 1
	}
	return math.Float32bits(f)
}

// Bits64 is Bits32 for float64.
func Bits64(f float64) uint64 {
	if f != f {
		return 1
	}
	return math.Float64bits(f)
}

// Fit returns f if it is in [low, high), and otherwise 1.
func Fit[F float32 | float64](f, low, high F) F {
	if f >= low && f < high {
		return f
	}
	return 1
}

// If returns a if c, and otherwise b.
func If[T any](c bool, a, b T) T {
	if c {
		return a
	}
	return b
}

// Count yields the integers in [0, n).
func Count(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for k := 0; k < n && yield(k); k++ {
		}
	}
}
