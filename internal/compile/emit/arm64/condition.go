package arm64

// Conditions, as instructions that set the flags.

import (
	"slices"

	"github.com/throng/throng/internal/compile/emit/mach"
	"github.com/throng/throng/internal/ir"
)

// The codes of conditions.
const (
	eq mach.Cond = iota
	ne
	hs
	lo
	mi
	pl
	vs
	vc
	hi
	ls
	ge
	lt
	gt
	le
)

var conditionNames = [...]string{"eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"}

// satisfying gives flags, as NZCV, under which a condition holds.
var satisfying = [...]int64{eq: 4, ne: 0, hs: 2, lo: 0, mi: 8, pl: 0, vs: 1, vc: 0, hi: 2, ls: 0, ge: 0, lt: 8, gt: 0, le: 4}

// comparisons gives the condition after comparing x with y, and y with x. For a NaN only ne holds.
var comparisons = map[ir.Op][2]mach.Cond{
	ir.Eq: {eq, eq}, ir.Ne: {ne, ne}, ir.LtS: {lt, gt}, ir.LeS: {le, ge}, ir.LtU: {lo, hi}, ir.LeU: {ls, hs},
	ir.FEq: {eq, eq}, ir.FNe: {ne, ne}, ir.FLt: {mi, gt}, ir.FLe: {ls, ge},
}

// A test is instructions that set the flags, and the condition that then stands for a bool.
type test struct {
	steps []step
	cond  mach.Cond
}

type step struct {
	name string
	args []arg
}

func testBy(cond mach.Cond, name string, args ...arg) test { return test{[]step{{name, args}}, cond} }

func (t test) negated() test { return test{t.steps, t.cond ^ 1} }

func (m *machine) Test(selection *mach.Selection, c *ir.Value) mach.Cond {
	s := selector{selection, m}
	t := s.test(c, maxChain)
	s.after(t, nil, func([]operand) {})
	return t.cond
}

// maxChain is the most logical operations that one test takes in, which bounds its registers.
const maxChain = 2

// test folds in the instruction that made c, if it can.
func (s selector) test(c *ir.Value, chain int) test {
	if op := c.Op(); op == ir.Unlikely || op == ir.Not || s.Near(c) && (!op.Is(ir.IntBinary) || s.Uses(c) == 1) {
		if t, ok := s.testOf(c.Def, chain); ok {
			return t
		}
	}
	return testBy(ne, "cmp", s.reg(c), number(0))
}

func (s selector) testOf(in *ir.Instr, chain int) (test, bool) {
	switch op := in.Op; {
	case op == ir.Unlikely:
		return s.test(in.Args[0], chain), true
	case op == ir.Not:
		return s.test(in.Args[0], chain).negated(), true
	case op == ir.Any:
		return s.anyLane(in.Args[0]), true
	case op.IsCompare():
		return s.compare(op, in.Args[0], in.Args[1]), in.Args[0].Type.Bits() >= 32 || in.Args[0].Type == ir.Bool
	case (op == ir.And || op == ir.Or) && chain > 0:
		for i, last := range slices.Backward(in.Args) {
			if last.Op().IsCompare() && s.Near(last) && last.Arg(0).Type.Bits() >= 32 {
				return s.chained(op, s.test(in.Args[1-i], chain-1), last.Def), true
			}
		}
	}
	return test{}, false
}

// oriented returns a comparison's operands, with a constant second, and its condition.
func oriented(op ir.Op, x, y *ir.Value) (*ir.Value, *ir.Value, mach.Cond) {
	if x.IsConst {
		return y, x, comparisons[op][1]
	}
	return x, y, comparisons[op][0]
}

func (s selector) compare(op ir.Op, x, y *ir.Value) test {
	x, y, cond := oriented(op, x, y)
	switch {
	case x.Type.IsFloat() && y.Is(0):
		return testBy(cond, "fcmp", s.reg(x), fixed(floatImm(0)))
	case x.Type.IsFloat():
		return testBy(cond, "fcmp", s.reg(x), s.reg(y))
	case (cond == eq || cond == ne) && y.Is(0) && s.absorbs(x, ir.And):
		return testBy(cond, "tst", s.reg(x.Arg(0)), s.logicalOperand(x.Arg(1)))
	case y.IsConst && isArithmetic(y.Bits):
		return testBy(cond, "cmp", s.reg(x), number(y.Bits))
	case y.IsConst && isArithmetic(-y.Bits):
		return testBy(cond, "cmn", s.reg(x), number(-y.Bits))
	default:
		return testBy(cond, "cmp", s.reg(x), s.shifted(y))
	}
}

// chained makes a comparison only if a first test has left open the result of an And or an Or.
func (s selector) chained(op ir.Op, first test, last *ir.Instr) test {
	x, y, cond := oriented(last.Op, last.Args[0], last.Args[1])
	name, second, open, otherwise := "ccmp", number(y.Bits), first.cond, satisfying[cond^1]
	if op == ir.Or {
		open, otherwise = open^1, satisfying[cond]
	}
	if x.Type.IsFloat() {
		name, second = "fccmp", s.reg(y)
	} else if !y.IsConst || y.Bits>>5 != 0 {
		second = s.reg(y)
	}
	return test{append(first.steps, step{name, []arg{s.reg(x), second, number(otherwise), fixed(when(open))}}), cond}
}

func (s selector) anyLane(mask *ir.Value) test {
	if s.absorbs(mask, ir.Not) {
		return testBy(ne, "cmn", s.folded("uminp", mask.Arg(0)), number(1))
	}
	return testBy(ne, "cmp", s.folded("umaxp", mask), number(0))
}

// folded merges a mask's words by pairs, into a general register. That is quicker than to reduce across all lanes.
func (s selector) folded(name string, mask *ir.Value) arg {
	m := s.reg(mask)
	if words := ir.I32.Times(4); m.size == 16 {
		m = s.compute(name, words, m.as(words), m.as(words))
	}
	return s.compute("fmov", ir.I64, m.low(8))
}

// after adds a test, and then what write makes of further operands.
func (s selector) after(t test, args []arg, write func([]operand)) {
	own := len(args)
	for _, step := range t.steps {
		args = append(args, step.args...)
	}
	s.macro(args, func(o []operand) {
		rest := o[own:]
		for _, step := range t.steps {
			s.op(step.name, rest[:len(step.args)]...)
			rest = rest[len(step.args):]
		}
		write(o[:own])
	})
}

// conditional is compute for an instruction whose last operand is a test's condition.
func (s selector) conditional(name string, t ir.Type, c test, args ...arg) arg {
	result := s.temp(t)
	s.after(c, slices.Concat([]arg{result.in(mach.Def)}, args, []arg{fixed(when(c.cond))}), func(o []operand) { s.op(name, o...) })
	return result
}

// materialise turns a condition into a bool.
func (s selector) materialise(in *ir.Instr) arg {
	if t, ok := s.testOf(in, maxChain); ok {
		return s.conditional("cset", ir.Bool, t)
	}
	return noRule
}

// choose is the rule for a Select of scalars.
func (s selector) choose(c, x, y *ir.Value) arg {
	t, test := x.Type, s.test(c, 0)
	if x.Is(0) || s.isSuccessor(y, x) {
		x, y, test = y, x, test.negated()
	}
	switch {
	case t.IsFloat():
		return s.conditional("fcsel", t, test, s.reg(x), s.reg(y))
	case x.Is(1) && y.Is(0):
		return s.conditional("cset", t, test)
	case x.Is(-1) && y.Is(0):
		return s.conditional("csetm", t, test)
	case s.isSuccessor(x, y):
		return s.conditional("cinc", t, test, s.reg(y))
	}
	return s.conditional("csel", t, test, s.regOrZero(x), s.regOrZero(y))
}

func (s selector) isSuccessor(next, v *ir.Value) bool {
	return s.absorbs(next, ir.Add) && next.Arg(0) == v && next.Arg(1).Is(1)
}
