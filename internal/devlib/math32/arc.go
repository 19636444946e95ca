// This file holds the inverse trigonometric functions. None needs a rare path.

package math32

import "math"

// Asin returns the arcsine of x, in radians.
func Asin(x float32) float32 {
	y, folded := asinFolded(abs(x))
	if folded {
		y = mulAdd(y, -2, math.Pi/2)
	}
	return mulSign(y, x)
}

// Acos returns the arccosine of x, in radians.
func Acos(x float32) float32 {
	p, folded := asinFolded(abs(x))
	p = mulSign(p, x)
	var base float32
	if x < 0 {
		base = math.Pi
	}
	y := math.Pi/2 - p
	if folded {
		y = mulAdd(p, 2, base)
	}
	return y
}

// asinFolded returns asin a or, folded where that grows steep, asin √((1-a)/2),
// which is half of acos a.
func asinFolded(a float32) (y float32, folded bool) {
	s, z := a, a*a
	folded = a > 0.5
	if folded {
		z = mulAdd(a, -0.5, 0.5)
		s = sqrt(z)
	}
	// s ≤ 1/2; error 0.09.
	z2 := z * z
	q := mulAdd(0.0421584, z2, mulAdd(0.024184741, z, 0.045469154))
	q = mulAdd(q, z2, mulAdd(0.074953094, z, 0.16666752))
	return mulAdd(q*z, s, s), folded
}

// Atan returns the arctangent of x, in radians.
func Atan(x float32) float32 {
	a := abs(x)
	s := a
	if a > 1 {
		s = 1 / a
	}
	y := atanPoly(s)
	if a > 1 {
		y = math.Pi/2 - y
	}
	return mulSign(y, x)
}

// Atan2 returns the angle of the point (x, y), in radians.
func Atan2(y, x float32) float32 {
	lo, hi := abs(y), abs(x)
	steep := lo > hi
	if steep {
		lo, hi = hi, lo
	}
	s := lo / hi
	if lo == hi { // Inf/Inf
		s = 1
	}
	if lo+hi == 0 { // 0/0
		s = 0
	}
	angle := atanPoly(s)
	if steep {
		angle = math.Pi/2 - angle
	}
	if int32(toBits(x)) < 0 {
		angle = math.Pi - angle
	}
	return mulSign(angle, y)
}

// atanPoly returns atan s for s in [0, 1]; error 0.29.
func atanPoly(s float32) float32 {
	z := s * s
	z2 := z * z
	q := mulAdd(0.0029193931, z, -0.016363103)
	q = mulAdd(q, z2, mulAdd(0.043204635, z, -0.07551656))
	q = mulAdd(q, z2, mulAdd(0.106657684, z, -0.14211002))
	q = mulAdd(q, z2, mulAdd(0.19993767, z, -0.33333153))
	return mulAdd(q*z, s, s)
}
