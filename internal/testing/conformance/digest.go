package conformance

// Operands and digests for the kernels that [indexed] runs.

import "math"

// at returns the k-th input after position i, wrapping at the end.
func at(in []int64, i, k int) int64 { return in[(i+k)%len(in)] }

// mix folds v into the running digest h; every bit of v matters.
func mix(h, v int64) int64 {
	u := (uint64(h) ^ uint64(v)) * 0x9e3779b97f4a7c15
	return int64(u^u>>29) + 1
}

// noise returns well-spread bits even when the inputs are all alike.
func noise(in []int64, i, k int) uint64 { return uint64(mix(mix(int64(i), at(in, i, k)), int64(k))) }

func b2i(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// d2i returns the bits of f, with one pattern for every NaN.
func d2i(f float64) int64 {
	if f != f {
		return 0x7ff8000000000000
	}
	return int64(math.Float64bits(f))
}

// s2i returns the bits of f, with one pattern for every NaN.
func s2i(f float32) int64 {
	if f != f {
		return 0x7fc00000
	}
	return int64(math.Float32bits(f))
}

var edgeInts = [8]int64{0, -1, 1, math.MinInt64, math.MaxInt64, math.MinInt32, math.MaxInt32, -128}

// edgy returns an input half of the time and a boundary value otherwise.
func edgy(in []int64, i, k int) int64 {
	if n := noise(in, i, k); n&8 != 0 {
		return edgeInts[n&7]
	}
	return at(in, i, k)
}

var edgeDoubles = [8]uint64{0, 1 << 63, 0x7ff << 52, 0xfff << 52, 0x7ff8 << 48, 1, 0x3ff << 52, 0xbff << 52}

// edgyDouble is edgy for float64.
func edgyDouble(in []int64, i, k int) float64 {
	if n := noise(in, i, k); n&24 != 0 {
		return math.Float64frombits(edgeDoubles[n&7])
	}
	return math.Float64frombits(uint64(at(in, i, k)))
}
