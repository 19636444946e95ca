package devlib

import "math"

// DivideComplex is x / y as Go computes it.
func DivideComplex(x, y complex128) complex128 {
	return complex(divide(real(x), imag(x), real(y), imag(y)))
}

// DivideComplex64 is x / y in float32, which //throng:relaxed allows.
func DivideComplex64(x, y complex64) complex64 {
	return complex(divide(real(x), imag(x), real(y), imag(y)))
}

type float interface{ float32 | float64 }

// divide is (a+bi) / (c+di) by Smith's method (CACM 5(8), 1962), with the infinities and zeros of C99's annex G.5.1.
func divide[F float](a, b, c, d F) (re, im F) {
	if abs(c) >= abs(d) {
		ratio := d / c
		scale := c + ratio*d
		re, im = (a+b*ratio)/scale, (b-a*ratio)/scale
	} else {
		ratio := c / d
		scale := d + ratio*c
		re, im = (a*ratio+b)/scale, (b*ratio-a)/scale
	}
	if !isNaN(re) || !isNaN(im) {
		return re, im
	}
	var factor F
	switch {
	case c == 0 && d == 0 && (!isNaN(a) || !isNaN(b)):
		factor = F(math.Copysign(math.Inf(1), float64(c)))
		return factor * a, factor * b
	case infinite(a, b) && finite(c, d):
		a, b, factor = direction(a), direction(b), F(math.Inf(1))
	case infinite(c, d) && finite(a, b):
		c, d = direction(c), direction(d)
	default:
		return re, im
	}
	return factor * (a*c + b*d), factor * (b*c - a*d)
}

func abs[F float](x F) F { return F(math.Abs(float64(x))) }

func isNaN[F float](x F) bool { return math.IsNaN(float64(x)) }

func isInf[F float](x F) bool { return float64(abs(x)) > math.MaxFloat64 }

func infinite[F float](re, im F) bool { return isInf(re) || isInf(im) }

func finite[F float](re, im F) bool { return !infinite(re, im) && !isNaN(re) && !isNaN(im) }

// direction is 1 for an infinity and otherwise 0, with the sign of x.
func direction[F float](x F) F {
	if isInf(x) {
		return F(math.Copysign(1, float64(x)))
	}
	return F(math.Copysign(0, float64(x)))
}
