package soft64

// Sums and products.

// Add returns x + y.
func Add(x, y uint64) uint64 {
	if abs(x) < abs(y) {
		x, y = y, x
	}
	if abs(x) >= infinity {
		return specialSum(x, y)
	}
	ex, mx := split(x)
	ey, my := split(y)
	// Bits are lost only if y is so small that at most one of x's can cancel.
	my = shrSticky(my<<9, ex-ey)
	if negative(x ^ y) {
		my = -my
	}
	m := mx<<9 + my
	if m == 0 {
		return x & y & signBit
	}
	n := leadingZeros(m) - 1
	return nearest(x&signBit, ex+1-n, shl(m, n))
}

// specialSum returns x + y for an x that is special.
func specialSum(x, y uint64) uint64 {
	switch {
	case unordered(x, y), abs(x) == infinity && y == x^signBit:
		return nan
	case abs(x) == infinity:
		return x
	case abs(y) == 0:
		return x & y
	}
	return y
}

// Mul returns x * y.
func Mul(x, y uint64) uint64 {
	ex, mx := fields(x)
	ey, my := fields(y)
	if !normal(x) || !normal(y) {
		if special(x) || special(y) {
			return specialProduct(x, y)
		}
		ex, mx = normalised(x)
		ey, my = normalised(y)
	}
	m := product(mx, my).sticky()
	carry := int32(m >> 61)
	return nearest((x^y)&signBit, ex+ey-bias+carry, shl(m, 2-carry))
}

// specialProduct returns x * y if either is special.
func specialProduct(x, y uint64) uint64 {
	sign, small, large := (x^y)&signBit, min(abs(x), abs(y)), max(abs(x), abs(y))
	switch {
	case large < infinity:
		return sign
	case large > infinity, small == 0:
		return nan
	}
	return sign | infinity
}

// FMA returns x*y + z, rounded once.
func FMA(x, y, z uint64) uint64 {
	ex, mx := fields(x)
	ey, my := fields(y)
	ez, mz := fields(z)
	if !normal(x) || !normal(y) || !normal(z) {
		if special(x) || special(y) {
			return specialSum(specialProduct(x, y), z)
		}
		if abs(z) >= infinity {
			return specialSum(z, 0)
		}
		ex, mx = normalised(x)
		ey, my = normalised(y)
		if ez, mz = normalised(z); mz == 0 {
			ez = ex + ey - bias
		}
	}
	sign, e := (x^y)&signBit, ex+ey-bias
	// Both terms end in 20 zeros, so bits are lost only where few can cancel.
	fixed, shifted, distance := product(mx, my), wide{mz << 8, 0}, e-ez
	if distance < 0 {
		fixed, shifted, distance, sign, e = shifted, fixed, -distance, z&signBit, ez
	}
	sum := fixed.add(shifted.shrSticky(distance).negateIf(negative(x ^ y ^ z)))
	sign ^= sum.hi & signBit
	sum = sum.negateIf(negative(sum.hi))
	if sum.hi == 0 {
		sum, e = sum.shl(63), e-63
	}
	if sum.hi == 0 {
		return 0
	}
	n := leadingZeros(sum.hi) - 1
	return nearest(sign, e+2-n, sum.shl(n).sticky())
}
