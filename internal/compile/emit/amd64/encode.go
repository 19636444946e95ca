package amd64

// Encoding instructions.

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/throng/throng/internal/compile/emit/mach"
)

type assembler struct{ *mach.Code }

// fields are an instruction's operands by their places.
type fields struct {
	reg, vvvv     byte
	rm            operand
	hasRM         bool
	immediate     int64
	immediateSize int
	opcode        byte // what is added to the form's
	mask          operand

	vectorSize, generalSize uint8 // the largest
	high                    bool  // a vector register is past the sixteenth
	lowByte                 bool  // a byte register needs a REX prefix
}

func fitsByte(x int64) bool { return x == int64(int8(x)) }

func fitsDoubleword(x int64) bool { return x == int64(int32(x)) }

// place sorts operands into their places, and reports whether they fit the form.
func (f *form) place(operands []operand) (x fields, ok bool) {
	if n := len(operands); n > 0 && operands[n-1].kind == writeMask {
		x.mask, operands = operands[n-1], operands[:n-1]
	}
	if x.reg = f.extension; len(operands) != len(f.operands) {
		return x, false
	}
	for i, o := range operands {
		class, place := f.operands[i][0], f.operands[i][1]
		if !fits(class, place, o, f.legacy) {
			return x, false
		}
		switch class {
		case 'g':
			x.generalSize, x.lowByte = max(x.generalSize, o.size), x.lowByte || o.kind == general && o.size == 1 && o.reg >= rsp
		case 'x':
			x.vectorSize, x.high = max(x.vectorSize, o.size), x.high || o.kind == vector && o.reg >= 16
		}
		switch place {
		case 'r':
			x.reg = byte(o.reg)
		case 'v':
			x.vvvv = byte(o.reg)
		case 'm', 'n', 'M':
			x.rm, x.hasRM = o, true
		case 'o':
			x.rm, x.opcode = o, byte(o.reg&7)
		case '4':
			x.immediate, x.immediateSize = int64(o.reg)<<4, 1
		case 'b':
			x.immediate, x.immediateSize = o.value, 1
		case 'd':
			x.immediate, x.immediateSize = o.value, 4
		case 'q':
			x.immediate, x.immediateSize = o.value, 8
		}
	}
	return x, f.evex || !x.needsEVEX()
}

func fits(class, place byte, o operand, signed bool) bool {
	switch {
	case class == 'i':
		return o.kind == immediate && (place == 'q' || place == 'd' && fitsDoubleword(o.value) || fitsByte(o.value) || !signed && uint64(o.value) < 256)
	case o.kind == memory:
		return place == 'm' || place == 'M'
	}
	return place != 'M' && o.kind <= mask && "gxk"[o.kind] == class
}

func (x *fields) needsEVEX() bool { return x.high || x.vectorSize == 64 || x.mask.kind == writeMask }

// choose returns the first of a mnemonic's forms that fits, or nil.
func choose(name string, operands []operand) (*form, fields) {
	for _, f := range forms()[name] {
		if x, ok := f.place(operands); ok {
			return f, x
		}
	}
	return nil, fields{}
}

// op writes an instruction.
func (a assembler) op(name string, operands ...operand) {
	f, x := choose(name, operands)
	if f == nil {
		panic(fmt.Sprintf("amd64 has no encoding for %s", text(name, operands)))
	}
	evex := !f.legacy && (!f.vex || x.needsEVEX())
	if a.encode(f, &x, evex); a.Listing != nil {
		if evex {
			name = cmp.Or(f.evexName, name)
		}
		a.Listf("%s", text(name, operands))
	}
}

func bit(c bool) byte {
	if c {
		return 1
	}
	return 0
}

func (a assembler) encode(f *form, x *fields, evex bool) {
	w := bit(f.w == w1 || f.w == w1UnderEVEX && evex || f.w == wOfOperands && x.generalSize == 8)
	// These extend ModRM.reg, the index, and ModRM.rm or the base.
	r, index, b := x.reg>>3&1, byte(0), byte(x.rm.reg)>>3&1
	switch {
	case x.rm.kind != memory:
		index = byte(x.rm.reg) >> 4
	case x.rm.reg == pool:
		b = 0
	case x.rm.index != none:
		index = byte(x.rm.index) >> 3
	}
	rxb, scale := r<<2|index<<1|b, int64(1)
	switch length := max(x.vectorSize/32, bit(f.long)); {
	case evex:
		a.Bytes = append(a.Bytes, 0x62, ^rxb<<5|^x.reg&16|f.opcodeMap, w<<7|^x.vvvv&15<<3|4|f.prefix,
			byte(x.mask.value)<<7|length<<5|^x.vvvv&16>>1|byte(x.mask.reg))
		scale = int64(x.rm.size)
	case !f.legacy && f.opcodeMap == 1 && w == 0 && rxb&3 == 0:
		a.Bytes = append(a.Bytes, 0xc5, ^r<<7|^x.vvvv&15<<3|length<<2|f.prefix)
	case !f.legacy:
		a.Bytes = append(a.Bytes, 0xc4, ^rxb<<5|f.opcodeMap, w<<7|^x.vvvv&15<<3|length<<2|f.prefix)
	default:
		if f.prefix != 0 {
			a.Bytes = append(a.Bytes, prefixBytes[f.prefix])
		}
		if rex := w<<3 | rxb; rex != 0 || x.lowByte {
			a.Bytes = append(a.Bytes, 0x40|rex)
		}
		a.Bytes = append(a.Bytes, mapBytes[f.opcodeMap]...)
	}
	if a.Bytes = append(a.Bytes, f.opcode+x.opcode); x.hasRM || f.extension != 0 {
		a.modRM(x, scale)
	}
	a.Bytes = binary.LittleEndian.AppendUint64(a.Bytes, uint64(x.immediate))[:len(a.Bytes)+x.immediateSize]
}

// modRM writes that byte and what follows it. Under EVEX a displacement of one byte counts in units of the operand's size.
func (a assembler) modRM(x *fields, unit int64) {
	const byteOffset, longOffset, direct, withSIB, relative = 0x40, 0x80, 0xc0, 4, 5
	o, reg := x.rm, x.reg&7<<3
	base := byte(o.reg & 7)
	switch {
	case o.kind != memory:
		a.Bytes = append(a.Bytes, direct|reg|base)
		return
	case o.reg == pool:
		a.Bytes = append(a.Bytes, reg|relative)
		a.reference(mach.Pool, o.value-int64(x.immediateSize))
		return
	}
	mode, size := byte(longOffset), 4
	if o.value == 0 && base != relative {
		mode, size = 0, 0
	} else if o.value%unit == 0 && fitsByte(o.value/unit) {
		mode, size, o.value = byteOffset, 1, o.value/unit
	}
	switch {
	case o.index != none:
		a.Bytes = append(a.Bytes, mode|reg|withSIB, byte(bits.TrailingZeros8(o.scale))<<6|byte(o.index&7)<<3|base)
	case base == withSIB:
		a.Bytes = append(a.Bytes, mode|reg|withSIB, withSIB<<3|base)
	default:
		a.Bytes = append(a.Bytes, mode|reg|base)
	}
	a.Bytes = binary.LittleEndian.AppendUint32(a.Bytes, uint32(o.value))[:len(a.Bytes)+size]
}

// reference writes the distance from its own end to a label, plus an addend.
func (a assembler) reference(l mach.Label, addend int64) {
	a.Refer(len(a.Bytes), l, func(bytes []byte, distance int) {
		binary.LittleEndian.PutUint32(bytes, binary.LittleEndian.Uint32(bytes)+uint32(distance-4))
	})
	a.Bytes = binary.LittleEndian.AppendUint32(a.Bytes, uint32(addend))
}

// transfer writes a jump or call. Only one that goes back is known to be short.
func (a assembler) transfer(name string, short byte, long string, l mach.Label) {
	if behind, bound := a.Behind(l); short != 0 && bound && fitsByte(int64(-behind-2)) {
		a.Bytes = append(a.Bytes, short, byte(-behind-2))
	} else {
		a.Bytes = append(a.Bytes, long...)
		a.reference(l, 0)
	}
	if a.Listing != nil {
		a.Listf("%s %s", name, l)
	}
}

func (a assembler) Jump(l mach.Label) { a.transfer("jmp", 0xeb, "\xe9", l) }

func (a assembler) Call(l mach.Label) { a.transfer("call", 0, "\xe8", l) }

func (a assembler) Branch(c mach.Cond, l mach.Label) {
	a.transfer("j"+conditionNames[c], 0x70+byte(c), string([]byte{0x0f, 0x80 + byte(c)}), l)
}

// locked writes an instruction that is atomic.
func (a assembler) locked(name string, operands ...operand) {
	a.Bytes = append(a.Bytes, 0xf0)
	a.Listf("lock")
	a.op(name, operands...)
}

// noOps are those that the manuals recommend, by length.
var noOps = [...]string{
	"", "\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00", "\x66\x0f\x1f\x44\x00\x00",
	"\x0f\x1f\x80\x00\x00\x00\x00", "\x0f\x1f\x84\x00\x00\x00\x00\x00",
}

func (a assembler) Pad(alignment int) {
	for len(a.Bytes)%alignment != 0 {
		a.Bytes = append(a.Bytes, noOps[min(-len(a.Bytes)&(alignment-1), len(noOps)-1)]...)
	}
	a.Listf(".balign %d", alignment)
}
