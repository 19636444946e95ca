package arm64

// Encoding an instruction by the table: its registers and addresses.

// An encoding is an instruction's word, and the sizes that its operands so far have settled.
type encoding struct {
	word                uint32
	width, elem, length uint8 // in bytes, of general registers, lanes and vectors; 0 until known
}

// encode reports false if no form of the mnemonic takes the operands.
func encode(name string, operands ...operand) (uint32, bool) {
	for _, f := range forms()[name] {
		if word, ok := f.encode(operands); ok {
			return word, true
		}
	}
	return 0, false
}

func fits(name string, operands ...operand) bool {
	_, ok := encode(name, operands...)
	return ok
}

func (f *form) encode(operands []operand) (uint32, bool) {
	if len(operands) != len(f.fields) {
		return 0, false
	}
	e := encoding{word: f.word, length: f.length}
	for i, o := range operands {
		if !e.add(f.fields[i], o) {
			return 0, false
		}
	}
	if e.width == 8 {
		e.word |= 1 << 31
	}
	if e.length == 16 {
		e.word |= 1 << 30
	}
	switch {
	case f.elements == 0:
	case f.elements&e.elem == 0:
		return 0, false
	case f.sizeAt != 0:
		e.word += uint32(e.elem) << f.sizeAt
	default:
		e.word += uint32(log2(e.elem)-log2(f.elements)) << 22
	}
	return e.word, true
}

// agree settles a size, or reports whether it is what was settled.
func agree(settled *uint8, size uint8) bool {
	if *settled == 0 {
		*settled = size
	}
	return *settled == size
}

func (e *encoding) add(f field, o operand) bool {
	e.word |= uint32(o.reg&31) * f.places
	switch o.kind {
	case general:
		return e.general(f.class, o)
	case scalar:
		return f.class == 'F' && agree(&e.elem, o.size) || f.class == 'S' && o.size == 4 || f.class == 'D' && o.size == 8
	case vector:
		return e.vector(f.class, o)
	case lane:
		return e.lane(f.class, o)
	case memory, indexed:
		return e.address(f, o)
	}
	if f.immediate == nil {
		return false
	}
	bits, ok := f.immediate(*e, o)
	e.word += uint32(bits)
	return ok
}

// extension is the field "option", at its place.
func extension(m modifier) uint32 { return [...]uint32{lsl: 3, uxtw: 2, sxtw: 6}[m] << 13 }

func (e *encoding) general(class byte, o operand) bool {
	switch {
	case class == 'P':
		return o.reg != zr && !o.isModified() && agree(&e.width, o.size)
	case o.reg == sp:
		return false
	case class == 'G':
		e.word |= uint32(o.modifier)<<22 | uint32(o.amount)<<10
		return !o.isExtended() && o.amount < 8*o.size && agree(&e.width, o.size)
	case class == 'Y':
		e.word |= extension(o.modifier) | uint32(o.amount)<<10
		return e.width == 8 && o.amount <= 4 && (o.isExtended() && o.size == 4 || o.modifier == lsl && o.size == 8)
	}
	return !o.isModified() && (class == 'R' && agree(&e.width, o.size) || class == 'W' && o.size == 4 || class == 'X' && o.size == 8)
}

func (e *encoding) vector(class byte, o operand) bool {
	switch {
	case o.braced != (class == 'T'):
		return false
	case class == 'V':
		return o.size >= 8 && o.size > o.elem && agree(&e.elem, o.elem) && agree(&e.length, o.size)
	case class == 'U':
		return o.size == 16 && o.elem > 1 && agree(&e.elem, o.elem/2)
	}
	return (class == 'Q' || class == 'T') && o.size == 16 && agree(&e.elem, o.elem)
}

func (e *encoding) lane(class byte, o operand) bool {
	offset := uint32(o.value) * uint32(o.elem)
	switch class {
	case 'E':
		e.word |= offset << 17
	case 'J':
		e.word |= offset << 11
	case 'I':
		e.word |= offset>>3<<11 | offset>>2&1<<21
	case 'K':
		e.word |= offset>>3<<30 | offset&7<<10
	default:
		return false
	}
	return o.braced == (class == 'K') && uint64(o.value) < uint64(16/o.elem) && agree(&e.elem, o.elem)
}

func (e *encoding) address(f field, o operand) bool {
	e.word |= uint32(o.reg&31) << 5
	scaled, aligned := o.value>>log2(o.size), o.value&int64(o.size-1) == 0
	switch {
	case o.reg == zr:
		return false
	case f.class == 'B':
		return o.kind == memory && o.value == 0
	case o.size != f.size:
		return false
	case f.class == 'N':
		e.word |= uint32(scaled) & 0x7f << 15
		return o.kind == memory && aligned && -64 <= scaled && scaled < 64
	case o.kind == indexed:
		e.word |= 1<<21 | uint32(o.index)<<16 | extension(o.modifier) | uint32(min(o.amount, 1))<<12 | 1<<11
		return o.value == 0 && o.index < zr && extension(o.modifier) != 0 && (o.amount == 0 || o.amount == log2(o.size))
	case aligned && uint64(scaled) < 1<<12:
		e.word |= 1<<24 | uint32(scaled)<<10
		return true
	}
	e.word |= uint32(o.value) & 0x1ff << 12
	return -256 <= o.value && o.value < 256
}
