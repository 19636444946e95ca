package soft64

// Order.

// Equal reports whether x == y.
func Equal(x, y uint64) bool { return x == y && abs(x) <= infinity || abs(x|y) == 0 }

// Less reports whether x < y.
func Less(x, y uint64) bool { return rank(x) < rank(y) && abs(x|y) != 0 && !unordered(x, y) }

// LessEqual reports whether x <= y.
func LessEqual(x, y uint64) bool { return rank(x) <= rank(y) && !unordered(x, y) || abs(x|y) == 0 }

// Min is Go's builtin.
func Min(x, y uint64) uint64 { return choose(rank(x) < rank(y), x, y) }

// Max is Go's builtin.
func Max(x, y uint64) uint64 { return choose(rank(x) > rank(y), x, y) }

func choose(first bool, x, y uint64) uint64 {
	switch {
	case unordered(x, y):
		return nan
	case first:
		return x
	}
	return y
}

// rank grows with x, and puts -0 just below 0.
func rank(x uint64) int64 { return int64(x ^ uint64(int64(x)>>63)>>1) }
