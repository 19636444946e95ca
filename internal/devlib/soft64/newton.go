package soft64

// Division and square roots. Each finds a 32-bit reciprocal by Newton's method,
// and with it the result in two parts. Every estimate errs low, so remainders
// are small and positive and can be computed modulo 2**64. The last of them
// says whether the result is one short, and whether it is exact.

// Div returns x / y.
func Div(x, y uint64) uint64 {
	ex, mx := fields(x)
	ey, my := fields(y)
	if !normal(x) || !normal(y) {
		if special(x) || special(y) {
			return specialQuotient(x, y)
		}
		ex, mx = normalised(x)
		ey, my = normalised(y)
	}
	if mx < my {
		ex, mx = ex-1, mx<<1
	}
	r := reciprocal(uint32(my >> 21))
	high, rest := divideStep(mx, my, r)
	low, rest := divideStep(rest, my, r)
	q := uint64(high)<<27 + uint64(low)
	if rest >= my {
		q, rest = q+1, rest-my
	}
	return nearest((x^y)&signBit, ex-ey+bias, q<<8|bit(rest != 0))
}

// specialQuotient returns x / y if either is special.
func specialQuotient(x, y uint64) uint64 {
	sign := (x ^ y) & signBit
	switch {
	case unordered(x, y), abs(x) == abs(y):
		return nan
	case abs(x) < abs(y):
		return sign
	}
	return sign | infinity
}

// divideStep divides x * 2**27 by y. Both x and the remainder are below 2y.
func divideStep(x, y uint64, reciprocal uint32) (quotient uint32, remainder uint64) {
	q := mulHigh(uint32(x>>22), reciprocal) >> 3
	return q, x<<27 - uint64(q)*y
}

// reciprocal estimates 2**63 / t, for any t in [d, d+1] and d >= 2**31.
// It is low by less than one part in 2**28.5.
func reciprocal(d uint32) uint32 {
	// The best line, 48/17 - 32/17 d, gives four bits, and each step doubles them.
	r := 48<<31/17%(1<<32) - mulHigh(d, 32<<31/17)
	return reciprocalStep(d, reciprocalStep(d, reciprocalStep(d, r))) - 2
}

// reciprocalStep is r * (2 - d*r), rounded down.
func reciprocalStep(d, r uint32) uint32 { return uint32(mul32(r, ^mulHigh(d, r)) >> 31) }

// Sqrt returns the square root of x.
func Sqrt(x uint64) uint64 {
	e, m := fields(x)
	if !normal(x) || negative(x) {
		if abs(x) == 0 || x == infinity {
			return x
		}
		if x > infinity {
			return nan
		}
		e, m = normalised(x)
	}
	m = shl(m, ^e&1) // so that the power of two has a root
	d := uint32(m >> 22)
	r := reciprocalRoot(d)
	high := mulHigh(d, r) >> 2
	low := mulHigh(uint32(m)<<4-high*high, r) >> 4
	root := uint64(high)<<25 + uint64(low)
	rest := m<<54 - root*root
	if rest > 2*root {
		root, rest = root+1, rest-2*root-1
	}
	return join((e+bias)>>1, root<<9|bit(rest != 0))
}

// reciprocalRoot estimates 2**47 / sqrt(t), for any t in [d, d+1] and d >= 2**30.
// It is low by less than one part in 2**28.5.
func reciprocalRoot(d uint32) uint32 {
	// The best line for each binade gives five bits.
	const unit = 1 << 30
	intercept, slope := uint32(17877*unit/10000), uint32(8100*unit/10000)
	if d < 1<<31 {
		intercept, slope = 25282*unit/10000, 22910*unit/10000
	}
	r := (intercept - mulHigh(d, slope)) << 1
	return rootStep(d, rootStep(d, rootStep(d, r)))
}

// rootStep is r * (3 - d*r*r) / 2, less enough to outweigh the truncation of d and of the products.
func rootStep(d, r uint32) uint32 {
	return uint32(mul32(r, 3<<30-3-mulHigh(mulHigh(d, r), r)) >> 31)
}
