package amd64

// Conditions, as instructions that set the flags.

import (
	"slices"

	"github.com/throng/throng/internal/compile/emit/mach"
	"github.com/throng/throng/internal/ir"
)

// The codes of conditions; see conditionNames.
const (
	below mach.Cond = iota + 2
	aboveOrEqual
	equal
	notEqual
	belowOrEqual
	above
	_
	_
	_
	_
	less
	greaterOrEqual
	lessOrEqual
	greater
)

// comparisons gives the condition after cmp x, y, and after cmp y, x.
var comparisons = map[ir.Op][2]mach.Cond{
	ir.Eq: {equal, equal}, ir.Ne: {notEqual, notEqual},
	ir.LtS: {less, greater}, ir.LeS: {lessOrEqual, greaterOrEqual}, ir.LtU: {below, above}, ir.LeU: {belowOrEqual, aboveOrEqual},
}

// A test is an instruction that sets the flags, and the condition that then stands for a bool.
type test struct {
	name string
	args []arg
	cond mach.Cond
}

func (m *machine) Test(selection *mach.Selection, c *ir.Value) mach.Cond {
	s := selector{selection, m}
	t := s.test(c)
	s.emit(t.name, t.args...)
	return t.cond
}

// test folds in the instruction that made c, if it can.
func (s selector) test(c *ir.Value) test {
	if op := c.Op(); op == ir.Unlikely || op == ir.Not || s.Near(c) {
		if t, ok := s.testOf(c.Def); ok {
			return t
		}
	}
	return test{"cmp", []arg{s.rm(c), number(0)}, notEqual}
}

func (s selector) testOf(in *ir.Instr) (t test, ok bool) {
	switch op := in.Op; {
	case op == ir.Unlikely:
		return s.test(in.Args[0]), true
	case op == ir.Not:
		t = s.test(in.Args[0])
		t.cond ^= 1
		return t, true
	case op.Is(ir.IntCompare):
		return s.compare(op, in.Args[0], in.Args[1]), true
	case op == ir.FLt || op == ir.FLe:
		// Swapped, since a NaN counts as below.
		t = test{"vucomi" + floatSuffix(in.Args[0].Type), []arg{s.reg(in.Args[1]), s.rm(in.Args[0])}, above}
		if op == ir.FLe {
			t.cond = aboveOrEqual
		}
		return t, true
	case op == ir.Any && inMaskRegister(in.Args[0].Type):
		x, y := in.Args[0], in.Args[0]
		if x.Op() == ir.Or && s.Near(x) {
			x, y = x.Arg(0), x.Arg(1)
		}
		return test{"kortest" + letter(x.Type), []arg{s.reg(x), s.reg(y)}, notEqual}, true
	case op == ir.Any:
		bits := s.temp(ir.I32)
		s.emit(maskMove(in.Args[0].Type), bits, s.reg(in.Args[0]))
		return test{"test", []arg{bits.used(), bits.used()}, notEqual}, true
	}
	return t, false
}

func (s selector) compare(op ir.Op, x, y *ir.Value) test {
	switch conds := comparisons[op]; {
	case y.Is(0) && !op.Is(ir.Ordering) && x.Op() == ir.And && s.Near(x) && isImmediate(x.Arg(1)):
		return test{"test", []arg{s.rm(x.Arg(0)), number(x.Arg(1).Bits)}, conds[0]}
	case isImmediate(y):
		return test{"cmp", []arg{s.rm(x), number(y.Bits)}, conds[0]}
	case isImmediate(x):
		return test{"cmp", []arg{s.rm(y), number(x.Bits)}, conds[1]}
	case s.Near(y) && !s.Near(x) || s.folds(x):
		// What a loop does not change is the likelier to be in memory.
		return test{"cmp", []arg{s.reg(y), s.rm(x)}, conds[1]}
	default:
		return test{"cmp", []arg{s.reg(x), s.rm(y)}, conds[0]}
	}
}

// after adds a test, and then what write makes of further operands.
func (s selector) after(t test, args []arg, write func([]operand)) {
	s.macro(slices.Concat(args, t.args), func(o []operand) {
		s.op(t.name, o[len(args):]...)
		write(o)
	})
}

// materialise turns a condition into a bool.
func (s selector) materialise(in *ir.Instr) bool {
	t, ok := s.testOf(in)
	if ok {
		s.after(t, []arg{s.def(in.Result())}, func(o []operand) {
			s.op("set"+conditionNames[t.cond], o[0].sized(1))
			s.op("movzxb", o[0], o[0].sized(1))
		})
	}
	return ok
}

// choose is a conditional move.
func (s selector) choose(result *ir.Value, t test, then, otherwise *ir.Value) {
	source := s.rm(then)
	s.after(t, []arg{s.def(result).from(s.reg(otherwise)), source}, func(o []operand) { s.op("cmov"+conditionNames[t.cond], o[0], o[1]) })
}
