package amd64

// The rules for addresses, and for moving values between lanes and scalars.

import (
	"encoding/binary"

	"github.com/throng/throng/internal/compile/emit/mach"
	"github.com/throng/throng/internal/ir"
)

func (s selector) movement(in *ir.Instr) bool {
	v := in.Result()
	switch in.Op {
	case ir.Alloc:
		s.emit("lea", s.def(v), arg{operand: at(rsp, s.Reserve(in.Imm), 0)})
	case ir.Offset:
		s.offset(in)
	case ir.Index:
		address := s.withIndex(s.base(in.Args[0]), s.reg(in.Args[1]), in.Imm)
		s.emit("lea", s.def(v), address)
	case ir.Splat:
		s.splat(v, in.Args[0])
	case ir.Ramp:
		s.Alias(v, s.Lanes(v.Type, func(j int) int64 { return in.Args[0].Bits + int64(j)*in.Imm }))
	case ir.Constants:
		s.Alias(v, s.constants(v.Type, in.Pattern()))
	case ir.Spill:
		s.spill(in)
	case ir.Extract:
		s.extract(v, in.Args[0], in.Args[1])
	case ir.Any:
		return s.materialise(in)
	case ir.MaskBits:
		s.emit(maskMove(in.Args[0].Type), s.def(v).as(uint8(max(in.Args[0].Type.Lanes()/8, 4))), s.reg(in.Args[0]))
		return in.Args[0].Type.Elem() != ir.M16
	case ir.MatchBytes:
		s.matchBytes(in)
	case ir.Half:
		s.half(v, in.Args[0], in.Imm)
	case ir.Concat:
		s.concat(v, in.Args[0], in.Args[1])
	case ir.Pack:
		s.emit(mnemonic("vpackus@#", in), s.def(v), s.reg(in.Args[0]), s.rm(in.Args[1]))
	case ir.Lookup:
		if len(in.Args) == 2 {
			s.emit("vpermd", s.def(v), s.reg(in.Args[1]), s.rm(in.Args[0]))
		} else {
			s.emit("vpermi2d", s.def(v).from(s.reg(in.Args[2])), s.reg(in.Args[0]), s.rm(in.Args[1]))
		}
	case ir.LookupBytes:
		s.emit("vpshufb", s.def(v), s.reg(in.Args[0]), s.rm(in.Args[1]))
	case ir.Permute:
		return s.permute(in)
	default:
		return false
	}
	return true
}

func (s selector) constants(t ir.Type, lanes []int) mach.VReg {
	if !inMaskRegister(t) {
		return s.Lanes(t, func(j int) int64 { return int64(lanes[j]) })
	}
	bits := pack(len(lanes), 1, func(j int) int { return lanes[j] }).value
	return s.Pooled(mach.Mask, binary.LittleEndian.AppendUint64(nil, uint64(bits))[:sizeOf(t)])
}

// base returns the address of a pointer, with no index.
func (s selector) base(p *ir.Value) arg {
	a := arg{operand: at(rsp, 0, 0)}
	if p.Op() == ir.Offset && isNear(p.Def.Imm) {
		p, a.value = p.Arg(0), p.Def.Imm
	}
	a.first = s.Of(p)
	return a
}

func (s selector) offset(in *ir.Instr) {
	if !isNear(in.Imm) {
		s.add(s.def(in.Result()), in.Args[0], &ir.Value{Type: ir.I64, IsConst: true, Bits: in.Imm})
		return
	}
	address := s.base(in.Args[0])
	address.value += in.Imm
	s.emit("lea", s.def(in.Result()), address)
}

func (s selector) splat(v, x *ir.Value) {
	switch size := uint8(x.Type.Size()); {
	case x.Type == ir.Bool && v.Type.Lanes() == 64:
		wide, bits := s.temp(ir.I64), s.temp(ir.I64)
		s.emit("mov", wide.as(4), s.reg(x))
		s.emit("neg", bits.from(wide))
		s.emit("kmovq", s.def(v), bits.used())
	case x.Type == ir.Bool:
		bits := s.temp(ir.I32)
		s.emit("imul", bits, s.reg(x), number(int64(int32(1<<v.Type.Lanes()-1))))
		s.emit("kmovd", s.def(v), bits.used())
	case x.Type.IsFloat():
		s.emit("vbroadcast"+floatSuffix(x.Type), s.def(v), s.rm(x))
	case s.folds(x):
		s.emit("vpbroadcast"+letter(x.Type), s.def(v), s.rm(x))
	case s.avx512:
		s.emit("vpbroadcast"+letter(x.Type), s.def(v), s.reg(x))
	default:
		word := s.temp(ir.F64)
		s.emit(wordMove(x.Type), word, s.rm(x))
		s.emit("vpbroadcast"+letter(x.Type), s.def(v), word.used().as(size))
	}
}

// element returns some bytes of a Spill.
func (s selector) element(spill *ir.Value, offset int64, size uint8) arg {
	return arg{operand: at(rsp, offset, size), first: s.Of(spill)}
}

func (s selector) spill(in *ir.Instr) {
	array := s.Temp(mach.Array, int32(in.Result().Type.Size()))
	s.Alias(in.Result(), array)
	s.macro([]arg{virtual(array, mach.Def, 0)}, func([]operand) {})
	for i, part := range in.Args {
		s.emit("vmovups", s.element(in.Result(), int64(i)*part.Type.Size(), sizeOf(part.Type)), s.reg(part))
	}
}

func (s selector) extract(v, from, lane *ir.Value) {
	switch size := v.Type.Size(); {
	case from.Op() == ir.Spill && lane.IsConst:
		s.loadScalar(s.def(v), v.Type, ir.Whole, s.element(from, lane.Bits*size, 0))
	case from.Op() == ir.Spill:
		s.loadScalar(s.def(v), v.Type, ir.Whole, s.withIndex(s.element(from, 0, 0), s.reg(lane), size))
	case lane.Is(0) && v.Type.IsFloat():
		s.Alias(v, s.Of(from))
	case size < 4:
		s.emit("vpextr"+letter(v.Type), s.def(v), s.reg(from), number(lane.Bits))
	case lane.Is(0):
		s.emit(wordMove(v.Type), s.def(v), s.reg(from).as(16))
	default:
		s.emit("vpextr"+letter(v.Type), s.def(v), s.reg(from), number(lane.Bits))
	}
}

func (s selector) matchBytes(in *ir.Instr) {
	v, op, x, y := in.Result(), ir.Op(in.Imm), in.Args[0], in.Args[1]
	if op == ir.LtS && !s.avx512 || op == ir.Eq && s.folds(x) {
		x, y = y, x
	}
	if s.avx512 {
		// k0 is never allocated.
		s.macro([]arg{s.def(v), s.reg(x), s.rm(y)}, func(o []operand) {
			s.op("vpcmpb", operand{kind: mask}, o[1], o[2], imm(predicates[op]))
			s.op("kmovq", o[0], operand{kind: mask})
		})
		return
	}
	holds := s.temp(x.Type)
	s.emit(map[ir.Op]string{ir.Eq: "vpcmpeqb", ir.LtS: "vpcmpgtb"}[op], holds, s.reg(x), s.rm(y))
	s.emit("vpmovmskb", s.def(v).as(4), holds.used())
}

// halves ends the mnemonics that insert and extract half a register.
func halves(half uint8) string {
	if half == 32 {
		return "i64x4"
	}
	return "i128"
}

func (s selector) half(v, x *ir.Value, which int64) {
	switch lanes := v.Type.Lanes(); {
	case !inMaskRegister(v.Type) && which == 0:
		s.Alias(v, s.Of(x))
	case !inMaskRegister(v.Type):
		s.emit("vextract"+halves(sizeOf(v.Type)), s.def(v), s.reg(x), number(1))
	case which == 0:
		s.emit("kand"+letter(v.Type), s.def(v), s.reg(x), s.reg(&ir.Value{Type: v.Type, IsConst: true, Bits: 1}))
	default:
		s.emit("kshiftr"+sizeLetter(int64(sizeOf(x.Type))), s.def(v), s.reg(x), number(int64(lanes)))
	}
}

func (s selector) concat(v, low, high *ir.Value) {
	switch {
	case low == high && sizeOf(low.Type) == 16 && s.Repeatable(low) && low.Def.Narrow == ir.Whole:
		s.emit("vbroadcasti128", s.def(v), s.address(low.Arg(0), 16))
	case !inMaskRegister(v.Type):
		s.emit("vinsert"+halves(sizeOf(high.Type)), s.def(v), s.reg(low).as(sizeOf(v.Type)), s.rm(high), number(1))
	case low.Type.Lanes() >= 8:
		s.emit("kunpck"+letter(low.Type)+letter(v.Type), s.def(v), s.reg(high), s.reg(low))
	default:
		shifted := s.temp(v.Type)
		s.emit("kshiftld", shifted, s.reg(high), number(int64(low.Type.Lanes())))
		s.emit("korb", s.def(v), s.reg(low), shifted.used())
	}
}
