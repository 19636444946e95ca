// This file holds the functions whose results are exact.

package math32

import "math"

// Mod returns the remainder of x/y, with the sign of x.
func Mod(x, y float32) float32 { return mulSign(mod(abs(x), abs(y)), x) }

// Remainder returns the IEEE 754 remainder of x/y.
func Remainder(x, y float32) float32 {
	// Reducing by 2b keeps the quotient's parity, which breaks ties.
	b := abs(y)
	r := mod(abs(x), b+b)
	if r+r > b {
		r -= b
		if r+r >= b {
			r -= b
		}
	}
	return mulSign(r, x)
}

// radix bounds a quotient whose product with a head is exact.
const radix = 1 << 12

// mod returns a mod b, where neither is negative.
func mod(a, b float32) float32 {
	if !(a < b*radix) {
		if !(a <= math.MaxFloat32 && b > 0) {
			a = nan()
		}
		// Long division, a digit at a time.
		for a >= b*radix {
			d := b
			for a >= d*radix {
				d *= radix
			}
			a = modDigit(a, d)
		}
	}
	return modDigit(a, b)
}

// modDigit returns a mod b for a < b·radix.
func modDigit(a, b float32) float32 {
	q, bHi := trunc(a/b), head(b)
	r := mulAdd(q, bHi-b, a-float32(q*bHi))
	if r < 0 { // the quotient was rounded up
		r += b
	}
	if a < b { // b may be infinite
		r = a
	}
	return r
}

// Dim returns x-y, or 0 if that is not positive.
func Dim(x, y float32) float32 {
	d := x - y
	if d <= 0 {
		d = 0
	}
	return d
}

// Logb returns the binary exponent of x.
func Logb(x float32) float32 {
	a := abs(x)
	e := float32(int32(toBits(a)>>fractionBits) - bias)
	if !isPositiveNormal(a) {
		e = float32(int32(toBits(a*0x1p23)>>fractionBits) - bias - 23)
		if !(a > 0 && a < minNormal) {
			e = logSpecial(a)
		}
	}
	return e
}

// Ldexp returns x·2ᵉ.
func Ldexp(x float32, e int) float32 {
	n := int32(min(max(e, -300), 300))
	last := min(max(n, 1-bias), bias)
	if n != last {
		// The biggest step goes last, so that a denormal result is rounded once.
		n -= last
		x = x * pow2(n>>1) * pow2(n-n>>1)
	}
	return x * pow2(last)
}
