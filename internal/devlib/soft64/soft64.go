// Package soft64 is IEEE 754 binary64 arithmetic on the bits of its operands,
// for devices that have none. It rounds to nearest, ties to even. A result
// that is NaN may be any NaN.
//
// Package soften carries its compiled form, so it is written for GPUs: it has
// no loops, memory, floats or division, and works in 32 bits where those will
// do. Shift counts are unsigned and masked, which leaves nothing to check.
package soft64

// This file takes numbers apart and puts them together.

import "math/bits"

const (
	signBit  = 1 << 63
	leading  = 1 << 52 // the bit of a significand that is not stored
	fraction = leading - 1
	bias     = 1023
	infinity = 0x7ff << 52
	nan      = infinity | leading>>1
)

func abs(x uint64) uint64 { return x &^ signBit }

func negative(x uint64) bool { return int64(x) < 0 }

// exponent is biased, as all exponents here are.
func exponent(x uint64) int32 { return int32(x>>52) & 0x7ff }

// special reports whether x is zero, infinite or NaN.
func special(x uint64) bool { return abs(x)-1 >= infinity-1 }

func unordered(x, y uint64) bool { return max(abs(x), abs(y)) > infinity }

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func leadingZeros(m uint64) int32 { return int32(bits.LeadingZeros64(m)) }

// shl and shr take n modulo 64.
func shl(m uint64, n int32) uint64 { return m << (uint32(n) & 63) }
func shr(m uint64, n int32) uint64 { return m >> (uint32(n) & 63) }

// shrSticky shifts by any n >= 0, and sets the lowest bit if a one is lost.
// That is all that rounding needs to know of what lies below.
func shrSticky(m uint64, n int32) uint64 {
	n = min(n, 63)
	kept := shr(m, n)
	return kept | bit(shl(kept, n) != m)
}

// normal reports whether x is neither special nor denormal.
func normal(x uint64) bool { return uint32(exponent(x)-1) < 0x7fe }

// fields returns the exponent and significand of a normal x.
func fields(x uint64) (e int32, m uint64) { return exponent(x), x&fraction | leading }

// split is fields for any finite x.
func split(x uint64) (e int32, m uint64) {
	e = max(exponent(x), 1)
	return e, abs(x) - uint64(e-1)<<52
}

// normalised is split with the leading one at bit 52, even for a denormal.
func normalised(x uint64) (e int32, m uint64) {
	e, m = split(x)
	n := leadingZeros(m) - 11
	return e - n, shl(m, n)
}

// nearest rounds m * 2**(e-bias-62), where m has its leading one at bit 62.
func nearest(sign uint64, e int32, m uint64) uint64 {
	if uint32(e-1) >= 0x7fe {
		if e > 0 {
			return sign | infinity
		}
		e, m = 1, shrSticky(m, 1-e)
	}
	return sign | join(e, m)
}

// join is nearest for an exponent that is in range. The leading one adds to
// the exponent, and so does a carry out of the rounding.
func join(e int32, m uint64) uint64 { return uint64(e-1)<<52 + (m+0x1ff+m>>10&1)>>10 }
