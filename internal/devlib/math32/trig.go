// This file holds sine, cosine and tangent. Sin and Cos reduce by multiples of π
// and not π/2, so that every lane needs the same polynomial.

package math32

import "math"

// subPi reaches to k = 2¹² if k is an integer, and to 2¹¹ if it is a multiple of ½.
const (
	wholePiLimit = 12800
	halfPiLimit  = 6400
)

// Sin returns the sine of x radians.
func Sin(x float32) float32 {
	a := abs(x)
	t := mulAdd(a, 1/math.Pi, rounder)
	r, n := subPi(a, t-rounder), toBits(t)
	if !(a <= wholePiLimit) {
		r, n = reduceHuge(a, 0, 1)
	}
	return mulSign(sinShifted(r, n), x)
}

// Cos returns the cosine of x radians.
func Cos(x float32) float32 {
	// cos a = sin(a + π/2).
	a := abs(x)
	t := mulAdd(a, 1/math.Pi, 0.5) + rounder
	r, n := subPi(a, t-rounder-0.5), toBits(t)
	if !(a <= halfPiLimit) {
		r, n = reduceHuge(a, 1<<62, 1)
	}
	return sinShifted(r, n)
}

// Sincos is Sin and Cos.
func Sincos(x float32) (sin, cos float32) { return Sin(x), Cos(x) }

// Tan returns the tangent of x radians.
func Tan(x float32) float32 {
	a := abs(x)
	t := mulAdd(a, 1/math.Pi, rounder/2) // rounds to a multiple of ½
	r, n := subPi(a, t-rounder/2), toBits(t)
	if !(a <= halfPiLimit) {
		r, n = reduceHuge(a, 0, 2)
		r *= 0.5
	}
	// |r| ≤ 0.787; error 0.31.
	z := r * r
	z2 := z * z
	q := mulAdd(mulAdd(0.0094252, z, 0.0030543385), z2, mulAdd(0.024469819, z, 0.053400576))
	q = mulAdd(q, z2, mulAdd(0.13338922, z, 0.33333153))
	y := mulAdd(q*z, r, r)
	if n&1 != 0 {
		y = -1 / y
	}
	return mulSign(y, x)
}

// sinShifted returns sin(r + nπ) for |r| ≤ 1.573; error 0.11.
func sinShifted(r float32, n uint32) float32 {
	z := r * r
	q := mulAdd(mulAdd(mulAdd(2.605777e-06, z, -0.00019809665), z, 0.008333068), z, -0.1666666)
	return fromBits(toBits(mulAdd(q, z*r, r)) ^ n<<31)
}

// subPi returns a - kπ by Cody and Waite's method: π is cut into parts short
// enough that all products but the last are exact.
func subPi(a, k float32) float32 {
	const (
		pi1 = 3217.0 / (1 << 10)
		pi2 = -37.0 / (1 << 22)
		pi3 = -3004.0 / (1 << 35)
		pi4 = math.Pi - pi1 - pi2 - pi3
	)
	return mulAdd(k, -pi4, mulAdd(k, -pi3, mulAdd(k, -pi2, mulAdd(k, -pi1, a))))
}

// reduceHuge serves a ≥ 2¹², infinity and NaN. It adds phase/2⁶⁴ of a turn to a,
// and returns the nearest multiple n of 1/2^shift turns, and what is left over
// as r, scaled to lie in [-π/2, π/2].
func reduceHuge(a float32, phase uint64, shift uint) (r float32, n uint32) {
	turn := turnFraction(a) + phase
	n = uint32((turn + 1<<(63-shift)) >> (64 - shift))
	rest := int64(turn << shift)

	// Multiply by π while still in fixed point. Then convert in pieces, since
	// vector units can convert only 32-bit integers.
	const pi = 0xc90fdaa2 // π·2³⁰
	v := rest>>32*pi + int64(uint64(uint32(rest))*pi>>32)
	r = mulAdd(float32(int32(v>>40)), 0x1p24, float32(int32(v>>16)&0xffffff))
	r = mulAdd(r, 0x1p16, float32(int32(v)&0xffff))
	return mulAdd(r, 0x1p-62, a-a), n // a-a is NaN unless a is finite
}

// turnFraction returns the fraction of a/2π to 64 bits, by Payne and Hanek's
// method: of the bits of 1/2π, only 96 matter for any one exponent.
func turnFraction(a float32) uint64 {
	// The bits of 2⁻¹¹/2π. Selects pick among them, as a table would need gathers.
	const c0, c1, c2, c3, c4, c5, c6 = 0x000517cc, 0x1b727220, 0xa94fe13a, 0xbe8fa9a6, 0xee06db14, 0xacc9e21c, 0x820ff28b
	e := toBits(a)>>fractionBits - (bias + 12)
	var w0, w1, w2, w3, w4 uint32 = c0, c1, c2, c3, c4
	if e&64 != 0 {
		w0, w1, w2, w3, w4 = c2, c3, c4, c5, c6
	}
	if e&32 != 0 {
		w0, w1, w2, w3 = w1, w2, w3, w4
	}
	s := e & 31
	m := toBits(a)&fractionMask | 1<<fractionBits
	return uint64(m*funnel(w0, w1, s))<<32 + uint64(m)*uint64(funnel(w1, w2, s)) + uint64(m)*uint64(funnel(w2, w3, s))>>32
}

// funnel returns the top half of hi:lo shifted left by s, which is below 32.
func funnel(hi, lo, s uint32) uint32 { return hi<<(s&31) | lo>>1>>(^s&31) }
