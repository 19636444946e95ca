package arm64

// The rules for arithmetic on vectors of integers, and on masks.

import (
	"github.com/throng/throng/internal/compile/emit/mach"
	"github.com/throng/throng/internal/ir"
)

var (
	vectorExtremes = map[ir.Op]string{ir.MinS: "smin", ir.MaxS: "smax", ir.MinU: "umin", ir.MaxU: "umax"}
	// vectorComparisons gives the mnemonic that takes y and then x, and the one that compares x with zero.
	vectorComparisons = map[ir.Op][2]string{
		ir.Eq: {"cmeq", "cmeq"}, ir.LtS: {"cmgt", "cmlt"}, ir.LeS: {"cmge", "cmle"}, ir.LtU: {"cmhi"}, ir.LeU: {"cmhs"},
		ir.FEq: {"fcmeq", "fcmeq"}, ir.FLt: {"fcmgt", "fcmlt"}, ir.FLe: {"fcmge", "fcmle"},
	}
)

func (s selector) vector(in *ir.Instr) arg {
	t, x, y := in.Result().Type, in.Args[0], in.Args[len(in.Args)-1]
	switch op := in.Op; {
	case op == ir.Select:
		return s.selectLanes(x, in.Args[1], y)
	case op == ir.Not:
		return s.complement(x)
	case op == ir.FNe:
		return s.compute("mvn", bytes, s.compareLanes(ir.FEq, x, y).as(bytes))
	case vectorComparisons[op][0] != "":
		return s.compareLanes(op, x, y)
	case op.Is(ir.Conversion):
		return s.convert(op, t, x)
	case logic[op] != "":
		return s.vectorLogic(in)
	case op == ir.Add:
		return s.addLanes(x, y)
	case op == ir.Sub:
		return s.subtractLanes(x, y)
	case op == ir.Mul:
		return s.multiplyLanes(x, y)
	case op == ir.MulLowS || op == ir.MulLowU:
		return s.compute(bySign(op, "mull"), t, s.lowWords(x), s.lowWords(y))
	case op == ir.MulHighS || op == ir.MulHighU:
		return s.highProduct(op, x, y)
	case op.Is(ir.Extreme):
		return s.compute(vectorExtremes[op], t, s.reg(x), s.reg(y))
	case op.Is(ir.Shift) && in.CountFits():
		return s.shiftLanes(op, x, y)
	case op == ir.Clz:
		return s.compute("clz", t, s.reg(x))
	case op == ir.Popcount:
		sums := s.compute("cnt", bytes, s.reg(x).as(bytes))
		for elem := ir.I8; elem != t.Elem(); elem = wider[elem] {
			sums = s.compute("uaddlp", bytes.As(wider[elem]), sums)
		}
		return sums
	}
	return noRule
}

func (s selector) compareLanes(op ir.Op, x, y *ir.Value) arg {
	names, nothing := vectorComparisons[op], number(0)
	if x.Type.IsFloat() {
		nothing = fixed(floatImm(0))
	}
	switch {
	case names[1] != "" && y.Is(0):
		return s.compute(names[1], x.Type, s.reg(x), nothing)
	case names[1] != "" && x.Is(0):
		return s.compute(names[0], x.Type, s.reg(y), nothing)
	case op == ir.FLt && s.absorbs(x, ir.FAbs) && y.IsConst && y.Bits >= 0:
		return s.compute("facgt", x.Type, s.reg(y), s.reg(x.Arg(0)))
	}
	return s.compute(names[0], x.Type, s.reg(y), s.reg(x))
}

var opposites = map[ir.Op]ir.Op{ir.LtS: ir.LeS, ir.LeS: ir.LtS, ir.LtU: ir.LeU, ir.LeU: ir.LtU}

func (s selector) complement(mask *ir.Value) arg {
	switch op := mask.Op(); {
	case !s.Near(mask):
	case opposites[op] != ir.Invalid:
		return s.compareLanes(opposites[op], mask.Arg(1), mask.Arg(0))
	case op == ir.FNe:
		return s.compareLanes(ir.FEq, mask.Arg(0), mask.Arg(1))
	case op == ir.Eq && mask.Arg(1).Is(0):
		x, y := mask.Arg(0), mask.Arg(0)
		if s.absorbs(x, ir.And) {
			x, y = x.Arg(0), x.Arg(1)
		}
		return s.compute("cmtst", x.Type, s.reg(x), s.reg(y))
	}
	return s.compute("mvn", bytes, s.reg(mask).as(bytes))
}

// negated returns what v is the complement of, or nil.
func (s selector) negated(v *ir.Value) *ir.Value {
	for v.Op() == ir.Bitcast {
		v = v.Arg(0)
	}
	if v.Type.IsVector() && s.Near(v) && (v.Op() == ir.Not || v.Op() == ir.Xor && v.Arg(1).Is(-1)) {
		return v.Arg(0)
	}
	return nil
}

func (s selector) vectorLogic(in *ir.Instr) arg {
	op, x, y := in.Op, in.Args[0], in.Args[1]
	if high, low, n := s.funnel(in); high != nil {
		return s.update("usra", s.reg(high), s.reg(low.Arg(0)), number(n))
	}
	if s.negated(x) != nil {
		x, y = y, x
	}
	switch {
	case op == ir.Xor && y.Is(-1):
		return s.compute("mvn", bytes, s.reg(x).as(bytes))
	case op != ir.Xor && s.negated(y) != nil:
		return s.compute(negLogic[op], bytes, s.reg(x).as(bytes), s.reg(s.negated(y)).as(bytes))
	}
	return s.compute(logic[op], bytes, s.reg(x).as(bytes), s.reg(y).as(bytes))
}

func (s selector) selectLanes(mask, x, y *ir.Value) arg {
	if s.negated(mask) != nil {
		mask, x, y = s.negated(mask), y, x
	}
	return s.blend(s.reg(mask), s.reg(x), s.reg(y))
}

// blend has an instruction for whichever operand's register the result is given.
func (s selector) blend(mask, then, otherwise arg) arg {
	result := s.temp(bytes)
	s.macro([]arg{result.in(mach.Def), otherwise.as(bytes), then.as(bytes), mask.as(bytes)}, func(o []operand) {
		switch result, otherwise, then, mask := o[0], o[1], o[2], o[3]; result {
		case otherwise:
			s.op("bit", result, then, mask)
		case then:
			s.op("bif", result, otherwise, mask)
		case mask:
			s.op("bsl", result, then, otherwise)
		default:
			s.op("mov", result, mask)
			s.op("bsl", result, then, otherwise)
		}
	})
	return result
}

// isSpent reports whether v's register is likely to be free for an instruction that accumulates there.
func (s selector) isSpent(v *ir.Value) bool {
	return s.Near(v) && (s.Uses(v) == 1 || v.Op() == ir.Loop)
}

func (s selector) addLanes(x, y *ir.Value) arg {
	for range 2 {
		switch op := y.Op(); {
		case op == ir.Invalid || !s.absorbs(y, op):
		case op == ir.SExt || op == ir.ZExt:
			narrow, suffix := s.narrowOperand(y.Arg(0))
			return s.compute(bySign(op, "addw")+suffix, x.Type, s.reg(x), narrow)
		case !s.isSpent(x):
		case op == ir.Mul && x.Type.Bits() < 64:
			return s.update("mla", s.reg(x), s.reg(y.Arg(0)), s.reg(y.Arg(1)))
		case op == ir.MulLowU:
			return s.update("umlal", s.reg(x), s.lowWords(y.Arg(0)), s.lowWords(y.Arg(1)))
		case (op == ir.ShrS || op == ir.ShrU) && y.Arg(1).IsConst && y.Arg(1).Bits > 0:
			return s.update(bySign(op, "sra"), s.reg(x), s.reg(y.Arg(0)), number(y.Arg(1).Bits))
		}
		x, y = y, x
	}
	return s.compute("add", x.Type, s.reg(x), s.reg(y))
}

func (s selector) subtractLanes(x, y *ir.Value) arg {
	switch {
	case x.Is(0):
		return s.compute("neg", x.Type, s.reg(y))
	case s.absorbs(y, ir.Mul) && x.Type.Bits() < 64:
		return s.update("mls", s.reg(x), s.reg(y.Arg(0)), s.reg(y.Arg(1)))
	}
	return s.compute("sub", x.Type, s.reg(x), s.reg(y))
}

func (s selector) multiplyLanes(x, y *ir.Value) arg {
	t, words := x.Type, x.Type.As(ir.I32)
	if op := x.Op(); (op == ir.SExt || op == ir.ZExt) && y.Op() == op && s.Near(x) && s.Near(y) {
		first, suffix := s.narrowOperand(x.Arg(0))
		if second, other := s.narrowOperand(y.Arg(0)); other == suffix {
			return s.compute(bySign(op, "mull")+suffix, t, first, second)
		}
	}
	if t.Bits() < 64 {
		return s.compute("mul", t, s.reg(x), s.reg(y))
	}
	// No instruction multiplies 64 bits. The products of a low word with a high one come first.
	cross := s.compute("mul", words, s.reg(x).as(words), s.compute("rev64", words, s.reg(y).as(words)))
	return s.update("umlal", s.compute("shl", t, s.compute("uaddlp", t, cross), number(32)), s.lowWords(x), s.lowWords(y))
}

// lowWords returns those of 64-bit lanes, side by side.
func (s selector) lowWords(v *ir.Value) arg {
	t := v.Type.With(ir.I32)
	switch {
	case v.IsConst:
		return s.constant(t, v.Bits)
	case v.Op() == ir.ShrU && v.Arg(1).Is(32) && s.Near(v):
		return s.compute("shrn", t, s.reg(v.Arg(0)), number(32))
	}
	return s.compute("xtn", t, s.reg(v))
}

func (s selector) highProduct(op ir.Op, x, y *ir.Value) arg {
	t, name := x.Type, bySign(op, "mull")
	half, wide := ir.I64.As(t), bytes.As(wider[t.Elem()])
	low := s.compute(name, wide, s.reg(x).as(half), s.reg(y).as(half))
	if t == half {
		return s.compute("shrn", t, low, number(t.Bits()))
	}
	return s.compute("uzp2", t, low.as(t), s.compute(name+"2", wide, s.reg(x), s.reg(y)).as(t))
}

func (s selector) shiftLanes(op ir.Op, x, count *ir.Value) arg {
	switch t := x.Type; {
	case count.Is(0):
		return s.reg(x)
	case count.IsConst && op == ir.Shl:
		return s.compute("shl", t, s.reg(x), number(count.Bits))
	case count.IsConst:
		return s.compute(bySign(op, "shr"), t, s.reg(x), number(count.Bits))
	case op == ir.Shl:
		return s.compute("ushl", t, s.reg(x), s.reg(count))
	default:
		return s.compute(bySign(op, "shl"), t, s.reg(x), s.compute("neg", t, s.reg(count)))
	}
}
