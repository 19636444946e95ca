package arm64

// The rules for loads and stores, and their addresses.

import "github.com/throng/throng/internal/ir"

// past returns some bytes further on from an address.
func (a arg) past(offset int64, size uint8) arg {
	a.value, a.size = a.value+offset, size
	return a
}

func (a arg) indexedBy(index arg) arg {
	a.kind, a.second, a.modifier, a.amount = indexed, index.first, index.modifier, index.amount
	return a
}

func pointedAt(p arg, size uint8) arg { return arg{operand: at(0, 0, size), first: p.first} }

// stripped returns a pointer without the offsets that a load of some bytes can add, and their sum.
func stripped(p *ir.Value, size uint8) (base *ir.Value, offset int64) {
	for p.Op() == ir.Offset {
		sum := offset + p.Def.Imm
		if e := (encoding{}); !e.address(field{class: 'M', size: size}, at(0, sum, size)) {
			break
		}
		p, offset = p.Arg(0), sum
	}
	return p, offset
}

// address returns the bytes at a pointer, and folds in the arithmetic that made that.
func (s selector) address(p *ir.Value, size uint8) arg {
	p, offset := stripped(p, size)
	if offset == 0 && s.absorbs(p, ir.Index) && (p.Def.Imm == 1 || p.Def.Imm == int64(size)) {
		return s.base(p.Arg(0), size).indexedBy(s.scaled(p.Arg(1), exponent(p.Def.Imm)))
	}
	return s.base(p, size).past(offset, size)
}

// base is address for the instructions that add nothing to a register.
func (s selector) base(p *ir.Value, size uint8) arg { return pointedAt(s.reg(p), size) }

func (s selector) load(in *ir.Instr) arg {
	t, p, size := in.Result().Type, in.Args[0], uint8(in.AccessSize())
	switch {
	case in.Op == ir.LoadStrided:
		return s.loadStrided(in)
	case in.Op == ir.Gather:
		return s.assemble(in, func(j int) arg { return s.gathered(in, j) })
	case in.Op != ir.Load && in.Op != ir.LoadPage:
		return noRule
	case !t.IsVector():
		return s.loadScalar(t, in.Narrow, s.address(p, size))
	}
	if size *= uint8(t.Lanes()); size == 16 {
		return s.loadWhole(s.temp(t).low(size), s.address(p, size))
	}
	return s.extendLanes(in, s.into("ldr", s.temp(t).low(size), s.address(p, size)))
}

// sizeSuffixes end the loads and stores of general registers.
var sizeSuffixes = [...]string{1: "b", 2: "h", 4: "", 8: ""}

func (s selector) loadScalar(t ir.Type, narrow ir.Narrow, address arg) arg {
	if narrow.Signed() {
		return s.compute("ldrs"+sizeSuffixes[address.size], t, address)
	}
	result := s.temp(t)
	if address.size < 4 {
		return s.into("ldr"+sizeSuffixes[address.size], result.as(ir.I32), address).as(t)
	}
	return s.into("ldr", result, address)
}

// stored returns the element that an access has in memory.
func stored(in *ir.Instr) ir.Type { return integerOf(in.AccessSize()) }

// extendLanes widens what a load has put side by side.
func (s selector) extendLanes(load *ir.Instr, v arg) arg {
	name := "uxtl"
	if load.Narrow.Signed() {
		name = "sxtl"
	}
	for elem := stored(load); elem.Bits() < load.Result().Type.Bits(); elem = wider[elem] {
		v = s.compute(name, bytes.As(wider[elem]), v.as(ir.I64.As(elem)))
	}
	return v
}

// assemble loads a vector lane by lane, as narrow as it is in memory.
func (s selector) assemble(in *ir.Instr, address func(j int) arg) arg {
	elem := stored(in)
	v := s.into("ldr", s.temp(bytes).low(uint8(elem.Size())), address(0))
	for j := 1; j < in.Result().Type.Lanes(); j++ {
		v = s.update("ld1", v.lane(elem, j).inBraces(), address(j))
	}
	return s.extendLanes(in, v)
}

func (s selector) loadStrided(in *ir.Instr) arg {
	size := uint8(in.AccessSize())
	p, offset := stripped(in.Args[0], size)
	return s.assemble(in, func(j int) arg { return s.base(p, size).past(offset+int64(j)*in.Imm, size) })
}

// gathered returns the address of a lane of a gather.
func (s selector) gathered(in *ir.Instr, j int) arg {
	size, p, index := uint8(in.AccessSize()), s.reg(in.Args[0]), s.laneOf(in.Args[1], j)
	short, extension := index.size == 4, lsl
	if short {
		extension = sxtw
	}
	switch shift := exponent(in.Imm); {
	case j == 0 && (in.Imm == 1 || in.Imm == int64(size)):
		return pointedAt(p, size).indexedBy(index.with(extension, shift))
	case isPowerOfTwo(in.Imm) && (!short || shift <= 4):
		p = s.compute("add", ir.Ptr, p, index.with(extension, shift))
	case short && in.Imm == int64(int32(in.Imm)):
		p = s.compute("smaddl", ir.Ptr, index, s.constant(ir.I32, in.Imm), p)
	case short:
		p = s.compute("madd", ir.Ptr, s.compute("sxtw", ir.I64, index), s.constant(ir.I64, in.Imm), p)
	default:
		p = s.compute("madd", ir.Ptr, index, s.constant(ir.I64, in.Imm), p)
	}
	return pointedAt(p, size)
}

func (s selector) store(in *ir.Instr) {
	v := in.Args[1]
	size := uint8(in.AccessSize()) * uint8(v.Type.Lanes())
	switch address := s.address(in.Args[0], size); {
	case size == 16:
		s.storeWhole(s.reg(v).low(size), address)
	case v.Type.IsVector():
		lanes := s.reg(v)
		for elem := v.Type.Int().Elem(); elem != stored(in); elem = narrower[elem] {
			lanes = s.compute("xtn", ir.I64.As(narrower[elem]), lanes.as(bytes.As(elem)))
		}
		s.emit("str", lanes.low(size), address)
	case size >= 4 && v.Op() == ir.Extract && v.Arg(1).Is(0) && v.Arg(0).Op() != ir.Spill && s.Near(v):
		s.emit("str", s.reg(v.Arg(0)).low(size), address)
	default:
		word := s.regOrZero(v)
		word.size = max(size, 4)
		s.emit("str"+sizeSuffixes[size], word, address)
	}
}
