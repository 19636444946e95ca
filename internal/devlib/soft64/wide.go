package soft64

// Products, and the 128-bit integers that hold them.

func mul32(x, y uint32) uint64 { return uint64(x) * uint64(y) }

func mulHigh(x, y uint32) uint32 { return uint32(mul32(x, y) >> 32) }

type wide struct{ hi, lo uint64 }

// product multiplies significands, and has its leading one at bit 124 or 125.
func product(x, y uint64) wide {
	x1, x0, y1, y0 := uint32(x>>22), uint32(x)<<10, uint32(y>>22), uint32(y)<<10
	low := mul32(x0, y0)
	middle := mul32(x0, y1) + mul32(x1, y0) + low>>32 // x1 and y1 have 31 bits, so it fits
	return wide{mul32(x1, y1) + middle>>32, middle<<32 | uint64(uint32(low))}
}

func (w wide) add(v wide) wide {
	lo := w.lo + v.lo
	return wide{w.hi + v.hi + bit(lo < v.lo), lo}
}

func (w wide) negateIf(c bool) wide {
	if c {
		return wide{^w.hi + bit(w.lo == 0), -w.lo}
	}
	return w
}

// sticky returns the high half, with its lowest bit set if the low half is not zero.
func (w wide) sticky() uint64 { return w.hi | bit(w.lo != 0) }

// shl shifts by less than 64.
func (w wide) shl(n int32) wide { return wide{shl(w.hi, n) | shr(w.lo>>1, 63-n), shl(w.lo, n)} }

// shrSticky shifts by any n >= 0.
func (w wide) shrSticky(n int32) wide {
	if n >= 64 {
		w, n = wide{0, w.sticky()}, min(n-64, 63)
	}
	return wide{shr(w.hi, n), shl(w.hi<<1, 63-n) | shrSticky(w.lo, n)}
}
