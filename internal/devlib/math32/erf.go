// This file holds the error functions.

package math32

// Erf returns the error function of x.
func Erf(x float32) float32 {
	a := abs(x)
	if a > 4 { // the result is 1
		a = 4
	}
	// a ≤ 1; error 0.03.
	z := a * a
	z2 := z * z
	p := mulAdd(7.806904e-05, z2, mulAdd(-0.0007997853, z, 0.005187162))
	p = mulAdd(p, z2, mulAdd(-0.026853347, z, 0.11283579))
	p = mulAdd(p, z2, mulAdd(-0.37612626, z, 0.12837917))
	y := mulAdd(p, a, a)
	if a > 1 {
		// log erfc a, for a in [1, 4]; error 0.27 in the result.
		d := a - 1
		d2 := d * d
		q := mulAdd(mulAdd(-0.0011569646, d, 0.009046311), d2, mulAdd(-0.041047145, d, -0.8432181))
		y = 1 - scale(expParts(mulAdd(q, d2, mulAdd(-2.63896, d, -1.8496056))))
	}
	return mulSign(y, x)
}

// Erfc returns 1 - Erf(x), accurately even where that is tiny.
func Erfc(x float32) float32 {
	a := abs(x)
	if a > 10.25 { // the result is 0 or 2
		a = 10.25
	}
	// erfc a = exp(-a²)·(1+g)/(1+2a), where g is small and, as a function of
	// s in [0, 0.837], smooth; error 0.3.
	s := a / (a + 2)
	u := s - 0.5
	u2 := u * u
	q := mulAdd(-0.20514975, u2, mulAdd(-0.2129163, u, 0.2741689))
	q = mulAdd(q, u2, mulAdd(0.4154661, u, -0.46553466))
	q = mulAdd(q, u2, mulAdd(-0.63450587, u, 1.6296864))
	g := float32(s * mulAdd(q, u2, mulAdd(-1.4789691, u, 0.5539568)))

	// Rounding a² would cost up to 64 ulps, so square it in two parts.
	t, _ := reduceExp(-a * a)
	k, hi := t-rounder, head(a)
	e := expm1Poly(mulAdd(k, -ln2Hi, -float32(hi*hi)) - mulAdd(k, ln2Lo, float32((a-hi)*(a+hi))))

	y := scaleWide((1+(g+mulAdd(e, g, e)))/(1+(a+a)), t)
	if x < 0 {
		y = 2 - y
	}
	return y
}
