// This file holds the exponentials. Each writes its result as 2ᵏ·p, with p near 1.

package math32

import "math"

const (
	ln2Hi = 22713.0 / (1 << 15) // short, so that k·ln2Hi is exact
	ln2Lo = math.Ln2 - ln2Hi

	expNormal = 87 // eˣ is a normal number for |x| up to this
)

// Exp returns eˣ.
func Exp(x float32) float32 {
	p, t := expParts(x)
	y := scale(p, t)
	if !(abs(x) <= expNormal) {
		y = scaleWide(p, t)
	}
	return y
}

// expParts writes eˣ as 2ᵏ·p, and returns t = k + rounder.
func expParts(x float32) (p, t float32) {
	t, r := reduceExp(x)
	// |r| ≤ ln2/2; error 1.4 ulps.
	r2 := r * r
	q := mulAdd(mulAdd(0.008300893, r, 0.04188385), r2, mulAdd(0.16667247, r, 0.499993))
	return 1 + mulAdd(q, r2, r), t
}

// Exp2 returns 2ˣ.
func Exp2(x float32) float32 {
	t := x + rounder
	r := x - (t - rounder)
	// |r| ≤ 1/2; error 1.1 ulps.
	r2 := r * r
	q := mulAdd(mulAdd(0.0013224551, r, 0.009671721), r2, mulAdd(0.05550896, r, 0.24022238))
	p := 1 + mulAdd(q, r2, float32(0.6931468*r))
	y := scale(p, t)
	if !(abs(x) <= 125) {
		y = scaleWide(p, t)
	}
	return y
}

// Expm1 returns eˣ - 1, accurately even near zero.
func Expm1(x float32) float32 {
	t, r := reduceExp(x)
	p := expm1Poly(r)
	s := scale(1, t)
	y := mulAdd(s, p, s-1)
	if !(abs(x) <= expNormal) {
		y = scaleWide(1+p, t) - 1
	}
	return fromBits(toBits(y) | toBits(x)&signBit) // for -0
}

// reduceExp writes x as k·ln2 + r, and returns t = k + rounder.
func reduceExp(x float32) (t, r float32) {
	t = mulAdd(x, math.Log2E, rounder)
	k := t - rounder
	return t, mulAdd(k, -ln2Lo, mulAdd(k, -ln2Hi, x))
}

// expm1Poly returns eʳ - 1 for |r| ≤ ln2/2; error 0.23.
func expm1Poly(r float32) float32 {
	r2 := r * r
	q := mulAdd(0.0013870662, r2, mulAdd(0.00836626, r, 0.041667435))
	q = mulAdd(q, r2, mulAdd(0.16666546, r, 0.49999997))
	return mulAdd(q, r2, r)
}

// scale returns 2ᵏ·p, where t = k + rounder, if that is a normal number.
func scale(p, t float32) float32 { return fromBits(toBits(p) + toBits(t)<<fractionBits) }

// scaleWide is scale for any t. Where k alone decides the result, it ignores p.
func scaleWide(p, t float32) float32 {
	k := int32(toBits(t) - toBits(rounder))
	y := float32(p * pow2(k>>1) * pow2(k-k>>1))
	if !(t < rounder+160) {
		y = float32(t * math.MaxFloat32) // +Inf or NaN
	}
	if t < rounder-160 {
		y = 0
	}
	return y
}
