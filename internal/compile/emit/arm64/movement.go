package arm64

// The rules for addresses, and for moving values between lanes and scalars.

import (
	"github.com/throng/throng/internal/compile/emit/mach"
	"github.com/throng/throng/internal/ir"
)

func (s selector) movement(in *ir.Instr) arg {
	switch t := in.Result().Type; in.Op {
	case ir.Alloc:
		p, offset := s.temp(t), s.Reserve(in.Imm)
		s.macro([]arg{p.in(mach.Def)}, func(o []operand) { s.addConstant(o[0], gpr(sp, 8), offset) })
		return p
	case ir.Offset:
		return s.offset(t, s.reg(in.Args[0]), in.Imm)
	case ir.Index:
		return s.index(s.reg(in.Args[0]), in.Args[1], in.Imm)
	case ir.Splat:
		return s.splat(t, in.Args[0])
	case ir.Ramp:
		return s.lanes(t, func(j int) int64 { return in.Args[0].Bits + int64(j)*in.Imm })
	case ir.Constants:
		lanes := in.Pattern()
		return s.lanes(t, func(j int) int64 { return int64(lanes[j]) })
	case ir.Spill:
		return s.spill(in)
	case ir.Extract:
		return s.extract(in.Args[0], in.Args[1])
	case ir.Any:
		return s.materialise(in)
	case ir.MaskBits:
		return s.maskBits(in.Args[0])
	case ir.Half:
		if in.Imm == 0 {
			return s.reg(in.Args[0])
		}
		half := integerOf(t.Size())
		return s.compute("dup", bytes.As(half), s.reg(in.Args[0]).lane(half, 1))
	case ir.Concat:
		return s.concat(t, in.Args[0], in.Args[1])
	case ir.LookupBytes:
		return s.compute("tbl", bytes, s.reg(in.Args[0]).inBraces(), s.reg(in.Args[1]))
	case ir.Permute:
		return s.permute(in)
	}
	return noRule
}

func (s selector) bitcast(t ir.Type, x *ir.Value) arg {
	from, _ := s.ClassOf(x.Type)
	size := uint8(t.Size())
	switch to, _ := s.ClassOf(t); {
	case from == to:
		return s.reg(x)
	case t.IsVector() || x.Type.IsVector():
		return noRule
	case s.Foldable(x) && x.Def.Narrow == ir.Whole:
		return s.loadScalar(t, ir.Whole, s.address(x.Arg(0), size))
	}
	return s.compute("fmov", t, s.reg(x))
}

func (s selector) splat(t ir.Type, x *ir.Value) arg {
	switch {
	case s.Foldable(x) && x.Def.Narrow == ir.Whole && t.Bits() >= 32 && t.Size() == 16:
		size := uint8(x.Type.Size())
		p, offset := stripped(x.Arg(0), size)
		return s.into("ld1r", s.temp(t).inBraces(), s.base(p, size).past(offset, size))
	case x.Op() == ir.Extract && x.Arg(0).Op() != ir.Spill && s.Near(x):
		return s.compute("dup", t, s.reg(x.Arg(0)).lane(t, int(x.Arg(1).Bits)))
	case t.IsFloat():
		return s.compute("dup", t, s.reg(x).lane(t, 0))
	}
	return s.compute("dup", t, s.reg(x))
}

// maxLazyParts is the most in a Spill that is made only if a lane is read from memory.
const maxLazyParts = 2

func (s selector) spill(in *ir.Instr) arg {
	array := arg{operand: at(sp, 0, 16), first: s.Temp(mach.Array, int32(in.Result().Type.Size()))}
	size, args := uint8(in.Args[0].Type.Size()), []arg{array.in(mach.Def)}
	for _, part := range in.Args {
		args = append(args, s.reg(part).low(size))
	}
	if len(in.Args) > maxLazyParts {
		s.macro(args[:1], func([]operand) {})
		for i, part := range args[1:] {
			s.emit("str", part, array.past(int64(i)*int64(size), size))
		}
		return array
	}
	s.macro(args, func(o []operand) {
		for i, part := range o[1:] {
			s.access("str", part, at(sp, o[0].value+int64(i)*int64(size), size))
		}
	})
	return array
}

func (s selector) extract(from, lane *ir.Value) arg {
	if lane.IsConst {
		return s.laneOf(from, int(lane.Bits))
	}
	t := from.Type.Elem()
	array := arg{operand: at(sp, 0, uint8(t.Size())), first: s.Of(from)}
	return s.loadScalar(t, ir.Whole, array.indexedBy(s.scaled(lane, exponent(t.Size()))))
}

// laneOf returns one of a register's, or of a Spill's.
func (s selector) laneOf(from *ir.Value, j int) arg {
	t := from.Type.Elem()
	if from.Op() == ir.Spill {
		if !s.Near(from) || len(from.Def.Args) > maxLazyParts {
			return s.loadScalar(t, ir.Whole, arg{operand: at(sp, int64(j)*t.Size(), uint8(t.Size())), first: s.Of(from)})
		}
		n := from.Arg(0).Type.Lanes()
		from, j = from.Arg(j/n), j%n
	}
	if from.Op() == ir.Half {
		from, j = from.Arg(0), j+int(from.Def.Imm)*from.Type.Lanes()
	}
	switch v := s.reg(from); {
	case t.IsFloat() && j == 0:
		return v.as(t)
	case t.IsFloat():
		return s.compute("dup", bytes.As(t), v.lane(t, j)).as(t)
	case j == 0 && t.Bits() >= 32:
		return s.compute("fmov", t, v.as(t.Float()))
	default:
		return s.compute("umov", t, v.lane(t, j))
	}
}

// maskBits gives each lane its own bit, and adds them up.
func (s selector) maskBits(mask *ir.Value) arg {
	t := bytes.As(mask.Type.Int())
	weights := s.lanes(t, func(j int) int64 { return 1 << j & (1<<mask.Type.Lanes() - 1) })
	weighted := s.compute("and", bytes, s.reg(mask).as(bytes), weights.as(bytes)).as(t)
	if t.Bits() == 64 {
		return s.compute("fmov", ir.I64, s.compute("addp", t, weighted, weighted).low(8))
	}
	return s.compute("fmov", ir.I64, s.into("addv", s.temp(ir.F64).low(weighted.elem), weighted).low(8))
}
