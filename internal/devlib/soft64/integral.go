package soft64

// Rounding to whole numbers, by adding to the bits below the point and clearing them.

const (
	one  = bias << 52
	half = (bias - 1) << 52
)

// Trunc rounds toward zero.
func Trunc(x uint64) uint64 { return whole(x, 0, false) }

// Floor rounds down.
func Floor(x uint64) uint64 { return Ceil(x^signBit) ^ signBit }

// Ceil rounds up.
func Ceil(x uint64) uint64 { return whole(x, belowPoint(x)&^uint64(int64(x)>>63), int64(x) > 0) }

// Round rounds to nearest, ties away from zero.
func Round(x uint64) uint64 { return whole(x, (belowPoint(x)+1)>>1, abs(x) >= half) }

// RoundEven rounds to nearest, ties to even.
func RoundEven(x uint64) uint64 {
	// Between 1 and 2 the unit is the exponent's lowest bit, which is set, as it should be.
	below := belowPoint(x)
	return whole(x, (below+bit(x&(below+1) != 0))>>1, abs(x) > half)
}

// belowPoint returns a mask of the bits of x that are worth less than 1, if x is not.
func belowPoint(x uint64) uint64 { return shr(fraction, min(exponent(x)-bias, 52)) }

// whole rounds with an increment or, if x is less than 1 in size, to 1 or 0 as up says.
func whole(x, increment uint64, up bool) uint64 {
	rounded, small := (x+increment)&^belowPoint(x), x&signBit
	if up {
		small |= one
	}
	if exponent(x) < bias {
		return small
	}
	return rounded
}
