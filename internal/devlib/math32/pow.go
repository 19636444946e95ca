// This file holds Pow. An error in y·log x becomes a relative error of the result,
// and that product can reach 104, so it is carried to about 34 bits as a sum of
// two floats. With no fused multiply-add, exact products come from Dekker's
// splitting: see head.

package math32

import "math"

// Pow works with 1.5·log x, whose series begins with exact coefficients.
const (
	octave   = 1.5 * math.Ln2
	octaveHi = 17035.0 / (1 << 14) // short, so that k·octaveHi is exact
	octaveLo = octave - octaveHi
)

// Pow returns xʸ.
func Pow(x, y float32) float32 {
	w, wHi, wLo := wideLog(abs(x))
	yHi := head(y)
	zHi, zLo := float32(yHi*wHi), mulAdd(y-yHi, wHi, float32(y*wLo))

	z := float32(y * w)
	t := mulAdd(z, 1/octave, rounder)
	k := t - rounder
	r := mulAdd(k, -octaveHi, zHi) + mulAdd(k, -octaveLo, zLo)
	p := 1 + expm1Poly(float32(r*(2.0/3)))

	v := scale(p, t)
	if !(abs(z) <= 1.5*expNormal) || x < 0 {
		v = powSpecial(scaleWide(p, t), x, y)
	}
	// These are expected to be exact, and fold away when y is a constant.
	if y == 2 {
		v = x * x
	}
	if y == 1 {
		v = x
	}
	return v
}

// wideLog returns 1.5·log a twice: roughly as w, which also stands for a result
// that is not finite, and closely as hi + lo, where hi is a head.
func wideLog(a float32) (w, hi, lo float32) {
	k, f := reduceLog(a)

	// s = f/(2+f) = sHi + sLo.
	inv := 1 / (2 + f)
	s := float32(f * inv)
	sHi, fHi := head(s), head(f)
	sLo := float32(mulAdd(sHi, fHi-f, f-(sHi+sHi)-float32(sHi*fHi)) * inv)

	// 1.5·log(1+f) = s·g, where g = 3 + s² + s⁴q = gHi + gLo. |s| ≤ 0.1716; error under 0.001.
	z, zHi := float32(s*s), float32(sHi*sHi)
	q := mulAdd(mulAdd(0.35129705, z, 0.4282063), z, 0.6000023)
	tail := mulAdd(z*z, q, float32(sLo*(s+sHi)))
	gHi := head(3 + zHi + tail)
	gLo := 3 - gHi + zHi + tail

	whole, big := float32(k*octaveHi), float32(sHi*gHi)
	small := mulAdd(sLo, gHi, float32(s*gLo))
	w = mulAdd(k, octave, big+small)
	hi = head(w)
	return w, hi, whole - hi + big + mulAdd(k, octaveLo, small)
}

// powSpecial turns v, which is exp(y·log |x|), into what [math.Pow] returns.
func powSpecial(v, x, y float32) float32 {
	if y == 0 || x == 1 || x == -1 && y == y {
		v = 1
	}
	integer := trunc(y) == y
	if integer && 2*trunc(0.5*y) != y {
		v = mulSign(v, x)
	}
	if !integer && x < 0 && x >= -math.MaxFloat32 {
		v = nan()
	}
	return v
}
