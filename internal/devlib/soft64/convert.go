package soft64

// Conversions. A float32 comes and goes as its bits, so a device cannot flush it.

import "math/bits"

const (
	signBit32  = 1 << 31
	infinity32 = 0xff << 23
	nan32      = infinity32 | 1<<22
	rebias     = bias - 127
)

// FromUint64 returns float64(u).
func FromUint64(u uint64) uint64 {
	n := leadingZeros(u)
	m := shl(u, n)
	return unlessZero(u == 0, join(bias+63-n, m>>1|m&1))
}

// FromInt64 returns float64(i).
func FromInt64(i int64) uint64 {
	mask := i >> 63
	return uint64(i)&signBit | FromUint64(uint64((i^mask)-mask))
}

// FromUint32 returns float64(u).
func FromUint32(u uint32) uint64 {
	n := int32(bits.LeadingZeros32(u))
	return unlessZero(u == 0, uint64(bias+30-n)<<52+shl(uint64(u), 21+n))
}

// FromInt32 returns float64(i).
func FromInt32(i int32) uint64 {
	mask := i >> 31
	return uint64(i)&signBit | FromUint32(uint32((i^mask)-mask))
}

func unlessZero(zero bool, x uint64) uint64 {
	if zero {
		return 0
	}
	return x
}

// ToInt returns int64(x) or uint64(x), whichever fits, and otherwise any value.
func ToInt(x uint64) uint64 {
	e, mask := exponent(x)-bias, uint64(int64(x)>>63)
	return unlessZero(e < 0, (shr(x<<11|1<<63, 63-e)^mask)-mask)
}

// FromFloat32 returns float64(f).
func FromFloat32(f uint32) uint64 {
	size := f &^ signBit32
	n := max(int32(bits.LeadingZeros32(size))-8, 0) // makes a denormal normal
	e := rebias - n
	if size >= infinity32 {
		e = 0x7ff - 0xff
	}
	return uint64(f&signBit32)<<32 | unlessZero(size == 0, uint64(e)<<52+shl(uint64(size), 29+n))
}

// ToFloat32 returns float32(x).
func ToFloat32(x uint64) uint32 {
	sign, e := uint32(x>>32)&signBit32, exponent(x)-rebias
	if e >= 0xff {
		if abs(x) > infinity {
			return nan32
		}
		return sign | infinity32
	}
	// As in nearest, with the leading one at bit 30. Zero is given one too, and loses it.
	m := uint32(shrSticky(x&fraction|leading, 22+max(1-e, 0)))
	return sign | (uint32(max(e-1, 0))<<23 + (m+0x3f+m>>7&1)>>7)
}
