package arm64

// Encoding immediates.

import "math/bits"

// An immediateField returns what an operand adds to an instruction's word, if it fits.
type immediateField func(e encoding, o operand) (int64, bool)

// immediateFields are by their names in the table.
var immediateFields = map[string]immediateField{
	"arith": plain(arithmetic), "logic": plain(logical), "bytes": plain(byteMask),
	"zero": unsigned(0, 0), "nzcv": unsigned(4, 0), "byte": unsigned(4, 11), "imm5": unsigned(5, 16),

	// Shifts of general registers move bit fields.
	"up":       position(func(n, width int64) int64 { return -n&(width-1)<<16 | (width-1-n)<<10 }),
	"down":     position(func(n, width int64) int64 { return n<<16 | (width-1)<<10 }),
	"lsb":      position(func(n, _ int64) int64 { return n<<16 | n<<10 }),
	"rotation": position(func(n, _ int64) int64 { return n << 10 }),
	"width": plain(func(e encoding, n int64) (int64, bool) {
		return (n - 1) << 10, 0 < n && n <= 8*int64(e.width)-int64(e.word>>16&63)
	}),
	"left": plain(func(e encoding, n int64) (int64, bool) { return n << 16, 0 <= n && n < 8*int64(e.elem) }),
	"right": plain(func(e encoding, n int64) (int64, bool) {
		return (8*int64(e.elem) - n) << 16, 0 < n && n <= 8*int64(e.elem)
	}),

	"wide": func(e encoding, o operand) (int64, bool) {
		return int64(o.amount/16)<<21 | o.value<<5, isShifted(o, 16, e.width)
	},
	"imm8": func(e encoding, o operand) (int64, bool) {
		return int64(o.amount/8)<<13 | scattered(o.value), isShifted(o, 8, e.elem)
	},
	"float": func(_ encoding, o operand) (int64, bool) {
		exponent := o.value >> 54 & 0x1ff
		return scattered(o.value>>56&0x80 | o.value>>48&0x7f), o.kind == floating && o.value<<16 == 0 && (exponent == 0x100 || exponent == 0xff)
	},
	"fzero":  func(_ encoding, o operand) (int64, bool) { return 0, o.kind == floating && o.value == 0 },
	"cond":   func(_ encoding, o operand) (int64, bool) { return o.value << 12, o.kind == condition },
	"unless": func(_ encoding, o operand) (int64, bool) { return (o.value ^ 1) << 12, o.kind == condition },
}

// plain is for an integer that has no shift.
func plain(encode func(e encoding, n int64) (int64, bool)) immediateField {
	return func(e encoding, o operand) (int64, bool) {
		word, ok := encode(e, o.value)
		return word, ok && o.kind == immediate && !o.isModified()
	}
}

func unsigned(bits, at int) immediateField {
	return plain(func(_ encoding, n int64) (int64, bool) { return n << at, n>>bits == 0 })
}

// position is for the number of a bit in a general register.
func position(encode func(n, width int64) int64) immediateField {
	return plain(func(e encoding, n int64) (int64, bool) {
		width := 8 * int64(e.width)
		return width/64<<22 | encode(n, width), 0 <= n && n < width
	})
}

// isShifted reports whether an operand has some bits, at a multiple of as many within some bytes.
func isShifted(o operand, bits, bytes uint8) bool {
	return o.kind == immediate && o.value>>bits == 0 && o.modifier == lsl && o.amount%bits == 0 && o.amount < 8*bytes
}

// scattered puts a byte where the moves of immediates to vectors have it.
func scattered(n int64) int64 { return n>>5<<16 | n&31<<5 }

func arithmetic(_ encoding, n int64) (int64, bool) {
	if n>>12 == 0 {
		return n << 10, true
	}
	return 1<<22 | n>>12<<10, n&^0xfff000 == 0
}

// logical encodes a run of ones that is rotated, and repeated to fill the register.
func logical(e encoding, n int64) (int64, bool) {
	x := uint64(n)
	if e.width == 4 {
		x |= x << 32
	}
	if x == 0 || ^x == 0 || e.width == 4 && n>>32 != 0 {
		return 0, false
	}
	// Turned so that a run starts at bit 0, it repeats after that run and the zeros at the top.
	turn := bits.TrailingZeros64(x&(x+1)) & 63
	turned := bits.RotateLeft64(x, -turn)
	ones := bits.TrailingZeros64(^turned)
	period := ones + bits.LeadingZeros64(turned)
	return int64(period/64<<22 | -turn&(period-1)<<16 | (-2*period|(ones-1))&63<<10), bits.RotateLeft64(x, period) == x
}

// byteMask encodes bytes that are each all zeros or all ones.
func byteMask(_ encoding, n int64) (int64, bool) {
	const lowest = 0x0101010101010101
	gathered := uint64(n) & lowest * 0x0102040810204080 >> 56
	return scattered(int64(gathered)), n&lowest*0xff == n
}
