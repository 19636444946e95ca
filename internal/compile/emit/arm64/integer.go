package arm64

// The rules for scalar integers, bools and pointers.

import (
	"math/bits"

	"github.com/throng/throng/internal/ir"
)

var (
	logic     = map[ir.Op]string{ir.And: "and", ir.Or: "orr", ir.Xor: "eor"}
	negLogic  = map[ir.Op]string{ir.And: "bic", ir.Or: "orn"} // with the complement of the second operand
	shifts    = map[ir.Op]modifier{ir.Shl: lsl, ir.ShrU: lsr, ir.ShrS: asr}
	extremes  = map[ir.Op]ir.Op{ir.MinS: ir.LtS, ir.MaxS: ir.LtS, ir.MinU: ir.LtU, ir.MaxU: ir.LtU}
	extenders = map[ir.Op]modifier{ir.SExt: sxtw, ir.ZExt: uxtw}
)

func (s selector) integer(in *ir.Instr) arg {
	t, x, y := in.Result().Type, in.Args[0], in.Args[len(in.Args)-1]
	switch op := in.Op; {
	case op == ir.Wrap, op == ir.Unlikely:
		return s.reg(x)
	case op == ir.Select:
		return s.choose(x, in.Args[1], y)
	case op == ir.SExt || op == ir.ZExt:
		return s.extend(op, t, x)
	case op == ir.Add:
		return s.add(x, y)
	case op == ir.Sub:
		return s.subtract(x, y)
	case op == ir.Mul:
		return s.multiply(x, y)
	case logic[op] != "":
		return s.logic(in)
	case x.Type == ir.I8 || x.Type == ir.I16:
		return noRule // the rest depend on all the bits of a register
	case op.Is(ir.Shift):
		return s.shift(op, x, y)
	case op.Is(ir.Extreme):
		less := s.compare(extremes[op], x, y)
		if op.WithSign() == ir.MaxS {
			x, y = y, x
		}
		return s.conditional("csel", t, less, s.regOrZero(x), s.regOrZero(y))
	case op.Is(ir.Division):
		return s.divide(op, x, y)
	case op.Is(ir.BitCount):
		return s.countBits(op, x)
	case (op == ir.MulHighS || op == ir.MulHighU) && t == ir.I64:
		return s.compute(bySign(op, "mulh"), t, s.reg(x), s.reg(y))
	case op == ir.MulHighS || op == ir.MulHighU:
		return s.compute("lsr", ir.I64, s.compute(bySign(op, "mull"), ir.I64, s.reg(x), s.reg(y)), number(32))
	}
	return s.materialise(in)
}

func (s selector) extend(op ir.Op, t ir.Type, x *ir.Value) arg {
	switch {
	case x.Type.Bits() < 32:
		return s.compute(bySign(op, "bfx"), t, s.reg(x).as(t), number(0), number(x.Type.Bits()))
	case op == ir.SExt && s.Foldable(x) && x.Def.Narrow == ir.Whole:
		// A rule that looks through the extension must not load again: under a race, an index could then differ from the one that was checked.
		both := s.compute("ldrsw", t, s.address(x.Arg(0), 4))
		s.Alias(x, both.first)
		return both
	case op == ir.SExt:
		return s.compute("sxtw", t, s.reg(x))
	case x.Op() == ir.Load:
		return s.reg(x) // which has cleared the high half
	}
	return s.compute("mov", ir.I32, s.reg(x))
}

func isArithmetic(n int64) bool {
	_, ok := arithmetic(encoding{}, n)
	return ok
}

// constantShift returns the count of a shift that its user can absorb.
func (s selector) constantShift(v *ir.Value, op ir.Op) (int64, bool) {
	if !s.absorbs(v, op) || !v.Arg(1).IsConst {
		return 0, false
	}
	return v.Arg(1).Bits & (v.Type.Bits() - 1), true
}

// shifted returns a second operand, and folds in a shift.
func (s selector) shifted(v *ir.Value) arg {
	if v.Op().Is(ir.Shift) && v.Type.Bits() >= 32 {
		if n, ok := s.constantShift(v, v.Op()); ok {
			return s.reg(v.Arg(0)).with(shifts[v.Op()], n)
		}
	}
	return s.reg(v)
}

// isExtension reports whether v is a 32-bit integer that its user can extend.
func (s selector) isExtension(v *ir.Value) bool {
	return (v.Op() == ir.SExt || v.Op() == ir.ZExt) && v.Arg(0).Type == ir.I32 && s.Near(v)
}

// scaled returns a 64-bit addend that is shifted left, and folds in an extension.
func (s selector) scaled(v *ir.Value, shift int64) arg {
	if s.isExtension(v) && shift <= 4 {
		return s.reg(v.Arg(0)).with(extenders[v.Op()], shift)
	}
	return s.reg(v).with(lsl, shift)
}

// addend folds in a shift, an extension, or both.
func (s selector) addend(v *ir.Value) arg {
	if n, ok := s.constantShift(v, ir.Shl); ok {
		return s.scaled(v.Arg(0), n)
	} else if s.isExtension(v) {
		return s.scaled(v, 0)
	}
	return s.shifted(v)
}

// isProduct reports whether v is one that its user can absorb, and no shift would do as well.
func (s selector) isProduct(v *ir.Value) bool {
	return s.absorbs(v, ir.Mul) && (!v.Arg(1).IsConst || !isPowerOfTwo(v.Arg(1).Bits))
}

func isPowerOfTwo(n int64) bool { return n > 0 && n&(n-1) == 0 }

func exponent(n int64) int64 { return int64(bits.TrailingZeros64(uint64(n))) }

func (s selector) add(x, y *ir.Value) arg {
	if x.IsConst || !y.IsConst && !s.isProduct(y) && (s.isProduct(x) || s.addend(x).isModified()) {
		x, y = y, x
	}
	switch {
	case y.IsConst:
		return s.offset(x.Type, s.reg(x), y.Bits)
	case s.isProduct(y):
		return s.compute("madd", x.Type, s.reg(y.Arg(0)), s.reg(y.Arg(1)), s.reg(x))
	}
	return s.compute("add", x.Type, s.reg(x), s.addend(y))
}

func (s selector) offset(t ir.Type, x arg, n int64) arg {
	switch {
	case isArithmetic(n):
		return s.compute("add", t, x, number(n))
	case isArithmetic(-n):
		return s.compute("sub", t, x, number(-n))
	}
	return s.compute("add", t, x, s.constant(t, n))
}

func (s selector) subtract(x, y *ir.Value) arg {
	switch {
	case y.IsConst:
		return s.offset(x.Type, s.reg(x), -y.Bits)
	case s.isProduct(y):
		return s.compute("msub", x.Type, s.reg(y.Arg(0)), s.reg(y.Arg(1)), s.regOrZero(x))
	case x.Is(0):
		return s.compute("neg", x.Type, s.shifted(y))
	}
	return s.compute("sub", x.Type, s.reg(x), s.addend(y))
}

func (s selector) multiply(x, y *ir.Value) arg {
	switch t := x.Type; {
	case y.IsConst && isPowerOfTwo(y.Bits):
		return s.compute("lsl", t, s.reg(x), number(exponent(y.Bits)))
	case y.IsConst && isPowerOfTwo(y.Bits-1):
		return s.compute("add", t, s.reg(x), s.reg(x).with(lsl, exponent(y.Bits-1)))
	case s.isExtension(x) && s.isExtension(y) && x.Op() == y.Op():
		return s.compute(bySign(x.Op(), "mull"), t, s.reg(x.Arg(0)), s.reg(y.Arg(0)))
	default:
		return s.compute("mul", t, s.reg(x), s.reg(y))
	}
}

// index returns a pointer plus a multiple of an index.
func (s selector) index(p arg, index *ir.Value, scale int64) arg {
	switch {
	case isPowerOfTwo(scale):
		return s.compute("add", ir.Ptr, p, s.scaled(index, exponent(scale)))
	case index.Op() == ir.SExt && s.isExtension(index) && scale == int64(int32(scale)):
		return s.compute("smaddl", ir.Ptr, s.reg(index.Arg(0)), s.constant(ir.I32, scale), p)
	}
	return s.compute("madd", ir.Ptr, s.reg(index), s.constant(ir.I64, scale), p)
}

// logicalOperand returns an immediate, or else a register that may be shifted.
func (s selector) logicalOperand(v *ir.Value) arg {
	if r := virtual(0, v.Type).operand; v.IsConst && fits("and", r, r, imm(int64(v.Unsigned()))) {
		return number(int64(v.Unsigned()))
	}
	return s.shifted(v)
}

func (s selector) isComplement(v *ir.Value) bool { return s.absorbs(v, ir.Xor) && v.Arg(1).Is(-1) }

func (s selector) logic(in *ir.Instr) arg {
	op, t, x, y := in.Op, in.Result().Type, in.Args[0], in.Args[1]
	if t == ir.Bool {
		if result := s.materialise(in); result != noRule {
			return result
		}
	}
	if high, low, n := s.funnel(in); high != nil && t.Bits() >= 32 {
		return s.compute("extr", t, s.reg(high.Arg(0)), s.reg(low.Arg(0)), number(n))
	}
	if n, ok := s.constantShift(x, ir.ShrU); ok && op == ir.And && t.Bits() >= 32 && y.IsConst && y.Bits > 0 && isPowerOfTwo(y.Bits+1) {
		return s.compute("ubfx", t, s.reg(x.Arg(0)), number(n), number(min(exponent(y.Bits+1), t.Bits()-n)))
	}
	if x.IsConst || !y.IsConst && (s.isComplement(x) || s.shifted(x).isModified()) {
		x, y = y, x
	}
	switch {
	case op == ir.Xor && y.Is(-1):
		return s.compute("mvn", t, s.shifted(x))
	case op != ir.Xor && s.isComplement(y):
		return s.compute(negLogic[op], t, s.reg(x), s.shifted(y.Arg(0)))
	}
	return s.compute(logic[op], t, s.reg(x), s.logicalOperand(y))
}

// funnel recognises high<<(width-n) | low>>n, as in a rotation, and returns both shifts.
func (s selector) funnel(in *ir.Instr) (high, low *ir.Value, n int64) {
	for i, high := range in.Args {
		up, isUp := s.constantShift(high, ir.Shl)
		if down, isDown := s.constantShift(in.Args[1-i], ir.ShrU); in.Op != ir.And && isUp && isDown && up+down == high.Type.Bits() {
			return high, in.Args[1-i], down
		}
	}
	return nil, nil, 0
}

func (s selector) shift(op ir.Op, x, y *ir.Value) arg {
	name, width := modifierNames[shifts[op]], x.Type.Bits()
	if !y.IsConst {
		if y.Op() == ir.And && y.Arg(1).Is(width-1) && s.Near(y) {
			y = y.Arg(0)
		}
		return s.compute(name, x.Type, s.reg(x), s.reg(y))
	}
	n := y.Bits & (width - 1)
	if up, ok := s.constantShift(x, ir.Shl); ok && op != ir.Shl && up <= n {
		return s.compute(bySign(op, "bfx"), x.Type, s.reg(x.Arg(0)), number(n-up), number(width-n))
	}
	return s.compute(name, x.Type, s.reg(x), number(n))
}

// divide has only a remainder by zero to mend: the instruction's quotients are the IR's.
func (s selector) divide(op ir.Op, x, y *ir.Value) arg {
	quotient := s.compute(bySign(op, "div"), x.Type, s.reg(x), s.reg(y))
	if op.WithSign() == ir.DivS {
		return quotient
	}
	rest := s.compute("msub", x.Type, quotient, s.reg(y), s.reg(x))
	return s.conditional("csel", x.Type, testBy(ne, "cmp", s.reg(y), number(0)), rest, zero(x.Type))
}

func (s selector) countBits(op ir.Op, x *ir.Value) arg {
	switch t := x.Type; op {
	case ir.Clz:
		return s.compute("clz", t, s.reg(x))
	case ir.Ctz:
		return s.compute("clz", t, s.compute("rbit", t, s.reg(x)))
	default:
		// The move clears the rest of the register, and so does the sum.
		moved := s.into("fmov", s.temp(bytes).as(t.Float()), s.reg(x))
		sum := s.into("addv", s.temp(ir.F64).low(1), s.compute("cnt", bytes, moved.as(bytes)))
		return s.compute("fmov", ir.I64, sum.low(8))
	}
}
