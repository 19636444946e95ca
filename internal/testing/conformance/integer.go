package conformance

// Integer arithmetic.

import "math/bits"

func integerCases() []Case {
	return []Case{
		indexed("ShiftPastWidth", shiftPastWidth),
		indexed("NarrowNoPromotion", narrowNoPromotion),
		indexed("OverflowIdentities", overflowIdentities),
		indexed("DivideMinByMinusOne", divideMinByMinusOne),
		indexed("IdleLaneDivide", idleLaneDivide),
		indexed("BitCounts", bitCounts),
		indexed("WideIndexArithmetic", wideIndexArithmetic),
		indexed("WidenedComparisons", widenedComparisons),
		indexed("ConstantDivisors", constantDivisors),
	}
}

// Shifts by the operand width or more give 0 or the sign, never a masked count.
func shiftPastWidth(i int, in []int64, out []int64) {
	x := edgy(in, i, 0)
	n := uint(noise(in, i, 1) % 132)
	h := mix(x<<n, x>>n)
	h = mix(h, int64(uint64(x)>>n))
	h = mix(h, int64(int32(x)<<n))
	h = mix(h, int64(int32(x)>>n))
	h = mix(h, int64(uint16(x)<<(n/4)))
	h = mix(h, int64(int8(x)>>(n/8)))
	out[i] = mix(h, int64(uint32(1)<<n-1))
}

// 8- and 16-bit intermediates wrap at their own width and are not promoted to int.
func narrowNoPromotion(i int, in []int64, out []int64) {
	a, b := uint8(at(in, i, 0)), uint8(noise(in, i, 1))
	c, d := uint16(edgy(in, i, 2)), uint16(noise(in, i, 3))
	h := mix(int64((a+b)/2), int64(^a>>4))
	h = mix(h, int64(a<<3>>3))
	h = mix(h, b2i(a-b > a))
	h = mix(h, int64(c*d>>3))
	h = mix(h, int64(-c%7))
	out[i] = mix(h, int64(int8(a)*int8(b)/3))
}

// Signed overflow wraps, so identities that assume it cannot happen must not be folded.
func overflowIdentities(i int, in []int64, out []int64) {
	x, y := edgy(in, i, 0), edgy(in, i, 1)
	w := int32(x)
	h := b2i(x+1 > x) | b2i(x-1 < x)<<1 | b2i(w+1 > w)<<2 | b2i(x-y < 0)<<3 | b2i(x < 0 && -x < 0)<<4
	h = mix(h, x*2/2)
	h = mix(h, int64(w*6/3))
	h = mix(h, int64(w+1)-int64(w))
	out[i] = mix(h, b2i(w*w >= 0))
}

// The most negative value divided by -1 is itself with remainder 0, at every width.
func divideMinByMinusOne(i int, in []int64, out []int64) {
	x, y := edgy(in, i, 0), edgy(in, i, 1)
	if i%3 == 0 {
		y = -1
	}
	h := int64(0)
	if y != 0 {
		h = mix(x/y, x%y)
	}
	if d := int32(y); d != 0 {
		h = mix(mix(h, int64(int32(x)/d)), int64(int32(x)%d))
	}
	if d := int16(y); d != 0 {
		h = mix(mix(h, int64(int16(x>>48)/d)), int64(int16(x>>48)%d))
	}
	if d := int8(y); d != 0 {
		h = mix(mix(h, int64(int8(x)/d)), int64(int8(x)%d))
	}
	out[i] = h
}

// A lane that has left a loop or skipped a branch must not divide by its zero.
func idleLaneDivide(i int, in []int64, out []int64) {
	a, b := uint64(edgy(in, i, 0)), uint64(edgy(in, i, 1))>>uint(i%64)
	steps := int64(0)
	for b != 0 {
		a, b = b, a%b
		steps++
	}
	if d := at(in, i, 2) & 3; d != 0 {
		steps += 1000 / d
	}
	out[i] = mix(int64(a), steps)
}

// Bit counts are defined for zero and use the operand's own width.
func bitCounts(i int, in []int64, out []int64) {
	x := uint64(edgy(in, i, 0)) << uint(i%67)
	h := int64(bits.LeadingZeros64(x) | bits.TrailingZeros64(x)<<8 | bits.OnesCount64(x)<<16)
	h = mix(h, int64(bits.LeadingZeros32(uint32(x))|bits.TrailingZeros32(uint32(x))<<8))
	h = mix(h, int64(bits.LeadingZeros16(uint16(x))|bits.TrailingZeros16(uint16(x))<<8))
	h = mix(h, int64(bits.LeadingZeros8(uint8(x))|bits.TrailingZeros8(uint8(x))<<8))
	h = mix(h, int64(bits.Len(uint(x))))
	h = mix(h, int64(bits.Reverse16(uint16(x>>8))))
	out[i] = mix(h, int64(bits.ReverseBytes64(x)))
}

// int is 64 bits wide: index arithmetic may pass 1<<32 before it is reduced.
func wideIndexArithmetic(i int, in []int64, out []int64) {
	const stride = 3_000_000_019
	flat := (i%1000+2)*stride + int(uint32(at(in, i, 0)))
	row, col := flat/65537, flat%65537
	h := mix(in[flat%len(in)], in[(row+col)%len(in)])
	for j := flat; j < flat+5<<31; j += 1 << 31 {
		h = mix(h, in[j%251]+int64(j>>32))
	}
	out[i] = h
}

// Division by a constant truncates towards zero, however it is strength-reduced.
func constantDivisors(i int, in []int64, out []int64) {
	x := edgy(in, i, 0)
	u, w := uint64(x), int32(x)
	h := mix(mix(x/7, x%7), mix(x/8, x%8))
	h = mix(mix(h, x/-4), mix(x/-1, x/(-1<<63)))
	h = mix(mix(h, int64(u/7)), mix(int64(u%10), int64(u/(1<<63+1))))
	h = mix(mix(h, int64(w/7)), mix(int64(w%-16), int64(uint32(w)/641)))
	out[i] = mix(mix(h, int64(int16(x)/-3)), mix(int64(uint8(x)/255), int64(int8(x)%-128)))
}

// An int32 goes through an array, so that only the device's compiler sees that it was widened.
func widenedComparisons(i int, in []int64, out []int64) {
	var cells [4]int64
	cells[i&3] = 7
	cells[0] = int64(int32(edgy(in, i, 0)))
	v := cells[0]
	out[i] = mix(b2i(v < 2)|b2i(v >= -5)<<1|b2i(v > 100)<<2|b2i(v == -1)<<3|cells[i>>2&3]<<4, mix(min(v, 9), max(v, -9)))
}
