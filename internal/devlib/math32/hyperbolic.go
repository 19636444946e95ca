// This file holds the hyperbolic functions and their inverses.

package math32

import "math"

const (
	sinhNormal = 86     // up to here, 2⁻ᵏ/2 is a normal number
	asinhLarge = 0x1p30 // from here, asinh x and acosh x are log 2x, and x² may overflow
)

// Sinh returns the hyperbolic sine of x.
func Sinh(x float32) float32 {
	y, _ := sinhCosh(abs(x))
	return mulSign(y, x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float32) float32 {
	_, y := sinhCosh(abs(x))
	return y
}

// sinhCosh applies the addition formulas to a = k·ln2 + r, so it needs no division.
func sinhCosh(a float32) (sinh, cosh float32) {
	t, r := reduceExp(a)
	// sinh r and cosh r - 1, for |r| ≤ ln2/2; errors 0.23 and 0.01.
	z := r * r
	s := mulAdd(mulAdd(0.00836654, z, 0.16666543), z*r, r)
	c := float32(mulAdd(mulAdd(0.0013935452, z, 0.04166646), z, 0.5) * z)

	up, down := scale(0.5, t), fromBits(toBits(0.5)-toBits(t)<<fractionBits)
	sk, ck := up-down, up+down
	sinh = sk + mulAdd(sk, c, float32(ck*s))
	cosh = ck + mulAdd(ck, c, float32(sk*s))
	if !(a <= sinhNormal) {
		sinh = scaleWide(1+(s+c), t-1)
		cosh = sinh
	}
	return sinh, cosh
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float32) float32 {
	a := abs(x)
	if a > 10 { // the result is 1
		a = 10
	}
	t, r := reduceExp(a + a)
	s := scale(1, t)
	e := mulAdd(s, expm1Poly(r), s-1)
	return mulSign(e/(e+2), x)
}

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x float32) float32 {
	a := abs(x)
	a2 := float32(a * a)
	return mulSign(log1pOrLarge(a+a2/(1+sqrt(1+a2)), a), x)
}

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x float32) float32 {
	d := x - 1
	u := d + sqrt(d*(x+1))
	if x < 1 {
		u = nan()
	}
	return log1pOrLarge(u, x)
}

// log1pOrLarge returns log(1+u), or log 2a if a is large.
func log1pOrLarge(u, a float32) float32 {
	var offset float32
	if a > asinhLarge {
		u, offset = a, math.Ln2
	}
	return log1p(u) + offset
}

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh(x float32) float32 {
	a := abs(x)
	return mulSign(0.5*log1p((a+a)/(1-a)), x)
}
