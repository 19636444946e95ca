// This file makes and recognises special values, with no float64 for a kernel to emulate.

package f32

import "math"

// Inf returns positive infinity if sign >= 0, and negative infinity otherwise.
func Inf(sign int) float32 {
	if sign < 0 {
		return math.Float32frombits(0xff800000)
	}
	return math.Float32frombits(0x7f800000)
}

// NaN returns a quiet not-a-number value.
func NaN() float32 { return math.Float32frombits(0x7fc00000) }

// IsInf reports whether x is positive infinity if sign > 0, negative infinity
// if sign < 0, or either if sign is 0.
func IsInf(x float32, sign int) bool {
	return sign >= 0 && x > math.MaxFloat32 || sign <= 0 && x < -math.MaxFloat32
}

// IsNaN reports whether x is not a number.
func IsNaN(x float32) bool { return x != x }

// Signbit reports whether x is negative or negative zero.
func Signbit(x float32) bool { return math.Float32bits(x)>>31 != 0 }
