package arm64

// What the rules are written with: operands that are still virtual. A rule returns
// the register that has its result, or noRule.

import (
	"slices"

	"github.com/throng/throng/internal/compile/emit/mach"
	"github.com/throng/throng/internal/ir"
)

type selector struct {
	*mach.Selection
	*machine
}

// An arg is an operand before registers are allocated.
type arg struct {
	operand
	role mach.Role
	// first is a register, or the base of an address. second is the source of a TiedDef, or an index.
	first, second mach.VReg
}

var noRule arg

// virtual returns a use of a register that holds a type.
func virtual(r mach.VReg, t ir.Type) arg {
	switch size := uint8(t.Size()); {
	case t.IsVector():
		return arg{operand: operand{kind: vector, size: size, elem: uint8(t.Elem().Size())}, first: r}
	case t.IsFloat():
		return arg{operand: operand{kind: scalar, size: size}, first: r}
	default:
		return arg{operand: gpr(0, max(size, 4)), first: r}
	}
}

func fixed(o operand) arg { return arg{operand: o} }

func number(n int64) arg { return fixed(imm(n)) }

// as returns a's register, seen as another type.
func (a arg) as(t ir.Type) arg { return virtual(a.first, t) }

// low returns the low bytes of a vector register, as loads and stores name them.
func (a arg) low(size uint8) arg {
	a.operand = operand{kind: scalar, size: size}
	return a
}

// lane returns one of a vector register's.
func (a arg) lane(elem ir.Type, j int) arg {
	a.operand = operand{kind: lane, elem: uint8(elem.Elem().Size()), value: int64(j)}
	return a
}

func (a arg) inBraces() arg {
	a.braced = true
	return a
}

func (a arg) with(m modifier, amount int64) arg {
	a.operand = a.modified(m, uint8(amount))
	return a
}

func (a arg) in(role mach.Role) arg {
	a.role = role
	return a
}

// bytes is the type that logical instructions take.
var bytes = ir.I8.Times(16)

func (s selector) reg(v *ir.Value) arg { return virtual(s.Of(v), v.Type) }

// regOrZero is for the places in which register 31 is zero.
func (s selector) regOrZero(v *ir.Value) arg {
	if v.Is(0) {
		return zero(v.Type)
	}
	return s.reg(v)
}

func zero(t ir.Type) arg { return fixed(gpr(zr, uint8(max(t.Size(), 4)))) }

// constant has some bits in each lane.
func (s selector) constant(t ir.Type, bits int64) arg {
	return s.reg(&ir.Value{Type: t, IsConst: true, Bits: t.Normalise(bits)})
}

func (s selector) lanes(t ir.Type, lane func(j int) int64) arg { return virtual(s.Lanes(t, lane), t) }

func (s selector) temp(t ir.Type) arg { return virtual(s.Temp(s.ClassOf(t)), t) }

// absorbs reports whether an operation made v, and would not be needed if v's user did its work.
func (s selector) absorbs(v *ir.Value, op ir.Op) bool {
	return v.Op() == op && s.Spent(v)
}

// compute adds an instruction whose first operand is its result.
func (s selector) compute(name string, t ir.Type, args ...arg) arg {
	return s.into(name, s.temp(t), args...)
}

func (s selector) into(name string, result arg, args ...arg) arg {
	s.emit(name, slices.Concat([]arg{result.in(mach.Def)}, args)...)
	return result
}

// update is compute for an instruction that changes its first operand. It returns the new one, in the same shape.
func (s selector) update(name string, old arg, args ...arg) arg {
	result := old
	result.first = s.Temp(mach.Vector, 16)
	tied := result.in(mach.TiedDef)
	tied.second = old.first
	s.emit(name, slices.Concat([]arg{tied}, args)...)
	return result
}

// emit adds one instruction. It has an effect unless it defines a register.
func (s selector) emit(name string, args ...arg) *mach.Instr {
	if args[len(args)-1].isAddress() {
		return s.macro(args, func(o []operand) { s.access(name, o...) })
	}
	return s.macro(args, func(o []operand) { s.op(name, o...) })
}

// macro adds what write makes of some operands, once they are allocated.
func (s selector) macro(args []arg, write func([]operand)) *mach.Instr {
	in := s.instr(args, write)
	s.Add(in)
	return in
}

func (s selector) instr(args []arg, write func([]operand)) *mach.Instr {
	in := &mach.Instr{Operands: make([]mach.Operand, 0, len(args)+1), Effect: true}
	for _, a := range args {
		if a.first != 0 {
			in.Operands = append(in.Operands, mach.Operand{VReg: a.first, Role: a.role})
		}
		if a.second != 0 {
			in.Operands = append(in.Operands, mach.Operand{VReg: a.second})
		}
		in.Effect = in.Effect && a.role < mach.Def
	}
	m := s.machine
	in.Emit = func(allocated []mach.Operand) {
		m.operands = m.operands[:0]
		for _, a := range args {
			o := a.operand
			if a.first != 0 {
				if o.reg = allocated[0].Reg; allocated[0].Place == mach.InFrame {
					o.reg, o.value = sp, o.value+allocated[0].At
				}
				allocated = allocated[1:]
			}
			if a.second != 0 {
				o.index, allocated = allocated[0].Reg, allocated[1:]
			}
			m.operands = append(m.operands, o)
		}
		write(m.operands)
	}
	return in
}

// bySign picks the mnemonic for an operation's sign.
func bySign(op ir.Op, stem string) string {
	if op.Is(ir.Unsigned) {
		return "u" + stem
	}
	return "s" + stem
}
