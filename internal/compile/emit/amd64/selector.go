package amd64

// What the rules are written with: operands that are still virtual, and addresses.

import (
	"github.com/throng/throng/internal/compile/emit/mach"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/ir/slab"
)

type selector struct {
	*mach.Selection
	*machine
}

// An arg is an operand before registers are allocated.
type arg struct {
	operand
	role mach.Role
	// first is a register, or the base of memory. second is the source of a TiedDef, or an index.
	first, second mach.VReg
}

// sizeOf returns how many bytes of its register a value has.
func sizeOf(t ir.Type) uint8 {
	if inMaskRegister(t) {
		return uint8(max(t.Lanes()/8, 4))
	}
	return uint8(max(t.Size(), 4))
}

func virtual(r mach.VReg, role mach.Role, size uint8) arg {
	return arg{operand: operand{size: size}, role: role, first: r}
}

func number(n int64) arg { return arg{operand: imm(n)} }

func (a arg) as(size uint8) arg {
	a.size = size
	return a
}

// used returns a use of what a defines.
func (a arg) used() arg { return virtual(a.first, mach.Use, a.size) }

// early makes a definition one that may be written while the other operands are still needed.
func (a arg) early() arg {
	a.role = mach.EarlyDef
	return a
}

// from makes a definition start as a copy of a register.
func (a arg) from(source arg) arg {
	a.role, a.second = mach.TiedDef, source.first
	return a
}

func (s selector) def(v *ir.Value) arg { return virtual(s.Define(v), mach.Def, sizeOf(v.Type)) }

func (s selector) temp(t ir.Type) arg { return virtual(s.Temp(s.ClassOf(t)), mach.Def, sizeOf(t)) }

func (s selector) reg(v *ir.Value) arg { return virtual(s.Of(v), mach.Use, sizeOf(v.Type)) }

// bare looks through casts that are the only use of their operands, and take no instruction.
func (s selector) bare(v *ir.Value) *ir.Value {
	for v.Op() == ir.Bitcast && v.Type.IsVector() && s.Uses(v) == 1 {
		v = v.Arg(0)
	}
	return v
}

func (s selector) folds(v *ir.Value) bool {
	return s.Foldable(s.bare(v)) && s.bare(v).Def.Narrow == ir.Whole
}

// rm returns a value in a register or in memory, which may be where it is loaded from.
func (s selector) rm(v *ir.Value) arg {
	if s.folds(v) {
		return s.address(s.bare(v).Arg(0), sizeOf(v.Type))
	}
	return virtual(s.Of(v), mach.UseOrMemory, sizeOf(v.Type))
}

func isImmediate(v *ir.Value) bool { return v.IsConst && fitsDoubleword(v.Bits) }

// rmi is rm, or else an immediate.
func (s selector) rmi(v *ir.Value) arg {
	if isImmediate(v) {
		return number(v.Bits)
	}
	return s.rm(v)
}

// ri is reg, or else an immediate.
func (s selector) ri(v *ir.Value) arg {
	if isImmediate(v) {
		return number(v.Bits)
	}
	return s.reg(v)
}

// lanes returns a constant.
func (s selector) lanes(t ir.Type, lane func(j int) int64) arg {
	return virtual(s.Lanes(t, lane), mach.UseOrMemory, sizeOf(t))
}

// ordered returns a commutative instruction's operands, with one that can be memory second.
func (s selector) ordered(in *ir.Instr) (x, y *ir.Value) {
	if x, y = in.Args[0], in.Args[1]; in.Op.Is(ir.Commutative) && s.folds(x) && !s.folds(y) && (!y.IsConst || y.Type.IsVector()) {
		return y, x
	}
	return x, y
}

func isScale(n int64) bool { return n == 1 || n == 2 || n == 4 || n == 8 }

// address returns the bytes at a pointer, and folds in the arithmetic that made that.
func (s selector) address(p *ir.Value, size uint8) arg {
	a := arg{operand: at(rsp, 0, size)}
	for {
		switch op := p.Op(); {
		case op == ir.Offset && isNear(a.value+p.Def.Imm):
			a.value += p.Def.Imm
		case op == ir.Index && a.second == 0 && isScale(p.Def.Imm) && s.Near(p):
			a.second, a.scale = s.Of(p.Arg(1)), uint8(p.Def.Imm)
		default:
			a.first = s.Of(p)
			return a
		}
		p = p.Arg(0)
	}
}

// isNear reports whether a displacement leaves room for those of lanes.
func isNear(displacement int64) bool { return displacement > -1<<30 && displacement < 1<<30 }

// emit adds one instruction. It has an effect unless it defines a register.
func (s selector) emit(name string, args ...arg) *mach.Instr {
	return s.instruction(name, args, nil)
}

// commute is emit for an instruction whose two sources may change places.
func (s selector) commute(name string, args ...arg) {
	s.emit(name, args...).Commutes = args[len(args)-1].kind != memory && args[len(args)-1].kind != immediate
}

// macro adds what write makes of some operands, once they are allocated.
func (s selector) macro(args []arg, write func([]operand)) *mach.Instr {
	return s.instruction("", args, write)
}

// A selected is an instruction with room for what most need.
type selected struct {
	mach.Instr
	machine *machine
	name    string
	write   func([]operand)
	args    []arg

	operandRoom [4]mach.Operand
	argRoom     [3]arg
}

var selectedChunks slab.Pool[selected]

func (s selector) instruction(name string, given []arg, write func([]operand)) *mach.Instr {
	room := s.rooms.New(s.Selection, &selectedChunks)
	room.machine, room.name, room.write, room.args = s.machine, name, write, append(room.argRoom[:0], given...)
	in := &room.Instr
	in.Operands, in.Effect = room.operandRoom[:0], true
	for _, a := range given {
		if a.first != 0 {
			in.Operands = append(in.Operands, mach.Operand{VReg: a.first, Role: a.role})
		}
		if a.second != 0 {
			in.Operands = append(in.Operands, mach.Operand{VReg: a.second})
		}
		in.Effect = in.Effect && a.role < mach.Def
	}
	in.Emit = room.emit
	s.Add(in)
	return in
}

func (in *selected) emit(allocated []mach.Operand) {
	operands := in.machine.operands[:0]
	for _, a := range in.args {
		o, n := a.resolve(allocated)
		operands, allocated = append(operands, o), allocated[n:]
	}
	if in.write == nil {
		in.machine.op(in.name, operands...)
	} else {
		in.write(operands)
	}
}

// resolve returns the operand, and how many of the allocated ones it has taken.
func (a arg) resolve(allocated []mach.Operand) (o operand, n int) {
	if o = a.operand; a.first != 0 {
		switch l := allocated[0].Loc; {
		case a.kind == writeMask:
			o.reg = l.Reg
		case a.kind != memory:
			o = operandAt(l, a.size)
		case l.Place == mach.InFrame:
			o.value += l.At
		default:
			o.reg = l.Reg
		}
		n++
	}
	if a.second != 0 {
		if a.kind == memory {
			o.index = allocated[n].Reg
		}
		n++
	}
	return o, n
}
