// This file holds the logarithms. Each writes its argument as 2ᵏ·(1+f), with 1+f in [√½, √2).

package math32

import "math"

const sqrtHalfBits = 0x3f3504f3

// Log returns the natural logarithm of x.
func Log(x float32) float32 {
	k, f := reduceLog(x)
	return mulAdd(k, math.Ln2, log1pPoly(f))
}

// Log2 returns the binary logarithm of x.
func Log2(x float32) float32 {
	k, f := reduceLog(x)
	return mulAdd(log1pPoly(f), math.Log2E, k)
}

// Log10 returns the decimal logarithm of x.
func Log10(x float32) float32 {
	// The split makes the result exact for powers of ten.
	const hi = 19728.0 / (1 << 16)
	const lo = math.Ln2/math.Ln10 - hi
	k, f := reduceLog(x)
	return mulAdd(k, hi, mulAdd(k, lo, float32(log1pPoly(f)*math.Log10E)))
}

// Log1p returns the natural logarithm of 1+x, accurately even near zero.
func Log1p(x float32) float32 {
	return fromBits(toBits(log1p(x)) | toBits(x)&signBit) // for -0
}

// log1p is Log1p but for the sign of a zero.
func log1p(x float32) float32 {
	u := 1 + x
	e := (toBits(u) - sqrtHalfBits) &^ fractionMask
	// f = x/2ᵏ + (1/2ᵏ - 1) keeps the bits of x that u lost. 4/2ᵏ is normal for every k.
	f := fromBits(toBits(x)-e) + mulAdd(0.25, fromBits(toBits(4)-e), -1)
	y := mulAdd(float32(int32(e)>>fractionBits), math.Ln2, log1pPoly(f))
	if !isPositiveNormal(u) {
		y = logSpecial(u)
	}
	return y
}

// reduceLog returns k and f. A logarithm that is not finite comes back as k,
// with a finite f, so callers need no special cases.
func reduceLog(x float32) (k, f float32) {
	k, f = splitNormal(x)
	if !isPositiveNormal(x) {
		k, f = splitNormal(x * 0x1p23)
		k -= 23
		if !(x > 0 && x < minNormal) {
			k = logSpecial(x)
		}
	}
	return k, f
}

func splitNormal(x float32) (k, f float32) {
	u := toBits(x) - sqrtHalfBits
	return float32(int32(u) >> fractionBits), fromBits(u&fractionMask+sqrtHalfBits) - 1
}

// logSpecial returns the logarithm of an x that is not both positive and finite.
func logSpecial(x float32) float32 {
	y := x
	if x < 0 {
		y = nan()
	}
	if x == 0 {
		y = -inf()
	}
	return y
}

// log1pPoly returns log(1+f) for 1+f in [√½, √2]; error 0.38 ulps.
func log1pPoly(f float32) float32 {
	f2 := f * f
	q := mulAdd(0.088448286, f, -0.14321277)
	q = mulAdd(q, f2, mulAdd(0.14880636, f, -0.1656545))
	q = mulAdd(q, f2, mulAdd(0.19965406, f, -0.25002137))
	q = mulAdd(q, f2, mulAdd(0.33333874, f, -0.49999985))
	return mulAdd(q, f2, f)
}
