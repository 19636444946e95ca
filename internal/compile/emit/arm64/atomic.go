package arm64

// The rules for atomics, which order no other access.

import (
	"github.com/throng/throng/internal/compile/emit/mach"
	"github.com/throng/throng/internal/ir"
)

// atomics gives Armv8.1's instruction, and the arithmetic of the loop that older processors need.
var atomics = map[ir.Op]struct{ single, inLoop string }{
	ir.AtomicSwap: {"swp", ""}, ir.AtomicAdd: {"ldadd", "add"}, ir.AtomicAnd: {"ldclr", "and"}, ir.AtomicOr: {"ldset", "orr"},
}

func (s selector) atomic(in *ir.Instr) arg {
	t, last := in.Result().Type, in.Args[len(in.Args)-1]
	old, address := s.temp(t), s.base(in.Args[0], uint8(t.Size()))
	switch op := in.Op; {
	case op == ir.AtomicLoad:
		s.emit("ldr", old.in(mach.Def), s.address(in.Args[0], address.size)).Effect = true
	case !s.lse:
		s.exclusive(in, old, address)
	case op == ir.AtomicCAS:
		expected := old.in(mach.TiedDef)
		expected.second = s.Of(in.Args[1])
		s.emit("cas", expected, s.reg(last), address).Effect = true
	default:
		bits := s.reg(last)
		if op == ir.AtomicAnd {
			bits = s.compute("mvn", t, bits)
		}
		s.macro([]arg{old.in(mach.Def), bits, address}, func(o []operand) { s.op(atomics[op].single, o[1], o[0], o[2]) }).Effect = true
	}
	return old
}

// exclusive loads, and stores unless another core has done so meanwhile, until it succeeds.
func (s selector) exclusive(in *ir.Instr, old, address arg) {
	args := []arg{old.in(mach.EarlyDef), address}
	for _, v := range in.Args[1:] {
		args = append(args, s.reg(v))
	}
	s.macro(args, func(o []operand) {
		old, address, next := o[0], o[1], o[len(o)-1]
		again, done := s.NewLabel(), s.NewLabel()
		s.Bind(again)
		s.op("ldxr", old, address)
		if in.Op == ir.AtomicCAS {
			s.op("cmp", old, o[2])
			s.branch(ne, done)
		} else if name := atomics[in.Op].inLoop; name != "" {
			next = gpr(ip0, old.size)
			s.op(name, next, old, o[2])
		}
		s.op("stxr", gpr(ip1, 4), next, address)
		s.branchIfNonzero(ip1, again)
		s.Bind(done)
	}).Effect = true
}
