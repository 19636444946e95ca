package amd64

// The rules for scalar integers, bools and pointers.

import (
	"math/bits"

	"github.com/throng/throng/internal/compile/emit/mach"
	"github.com/throng/throng/internal/ir"
)

var (
	twoAddress = map[ir.Op]string{ir.Sub: "sub", ir.Mul: "imul", ir.And: "and", ir.Or: "or", ir.Xor: "xor"}
	shifts     = map[ir.Op]string{ir.Shl: "shl", ir.ShrS: "sar", ir.ShrU: "shr"}
	bitCounts  = map[ir.Op]string{ir.Clz: "lzcnt", ir.Ctz: "tzcnt", ir.Popcount: "popcnt"}
	// replacing gives the condition, after cmp x, y, under which y is the extreme.
	replacing = map[ir.Op]mach.Cond{ir.MinS: greater, ir.MaxS: less, ir.MinU: above, ir.MaxU: below}
)

func (s selector) integer(in *ir.Instr) bool {
	v, x, y := in.Result(), in.Args[0], in.Args[len(in.Args)-1]
	if in.Op.Is(ir.IntBinary) {
		x, y = s.ordered(in)
	}
	switch op := in.Op; {
	case rotation(in) != nil:
		s.emit("rorx", s.def(v), s.reg(x.Arg(0)), number(v.Type.Bits()-rotation(in).Bits))
	case op == ir.Add:
		s.add(s.def(v), x, y)
	case op == ir.Mul && y.IsConst:
		s.multiply(s.def(v), x, y.Bits)
	case op == ir.Sub:
		s.emit("sub", s.def(v).from(s.reg(x)), s.rmi(y))
	case twoAddress[op] != "":
		s.commute(twoAddress[op], s.def(v).from(s.reg(x)), s.rmi(y))
	case op.Is(ir.Shift) && y.IsConst:
		s.emit(shifts[op], s.def(v).from(s.reg(x)), number(y.Bits&(x.Type.Bits()-1)))
	case op.Is(ir.Shift):
		s.emit(shifts[op]+"x", s.def(v), s.rm(x), s.reg(y))
	case op.Is(ir.BitCount):
		s.emit(bitCounts[op], s.def(v), s.rm(x))
	case op.Is(ir.Extreme):
		other := virtual(s.Of(y), mach.UseOrMemory, sizeOf(y.Type))
		s.macro([]arg{s.def(v).from(s.reg(x)), other}, func(o []operand) {
			s.op("cmp", o[0], o[1])
			s.op("cmov"+conditionNames[replacing[op]], o[0], o[1])
		}).Commutes = true
	case op.Is(ir.Division):
		s.divide(in)
	case op == ir.MulHighS || op == ir.MulHighU:
		s.macro([]arg{s.def(v), s.rmi(y), s.rm(x)}, func(o []operand) {
			s.op("mov", gpr(rax, o[0].size), o[1])
			s.op(map[ir.Op]string{ir.MulHighS: "imul", ir.MulHighU: "mul"}[op], o[2])
			s.op("mov", o[0], gpr(rdx, o[0].size))
		}).Clobbers = mach.SetOf(rax, rdx)
	case op == ir.Select:
		s.choose(v, s.test(x), in.Args[1], y)
	case op == ir.SExt && x.Type == ir.I32 && x.Op() == ir.Extract && x.Arg(0).Op() == ir.Spill && x.Arg(1).IsConst && s.Near(x):
		s.emit("movsxd", s.def(v), s.element(x.Arg(0), 4*x.Arg(1).Bits, 4))
	case (op == ir.SExt || op == ir.ZExt) && x.Op() == ir.Load && (x.Def.Narrow == ir.U8 || x.Def.Narrow == ir.U16):
		s.Alias(v, s.Of(x)) // the load has cleared the rest
	case op == ir.SExt:
		s.emit("movsxd", s.def(v), s.rm(x))
	case op == ir.ZExt:
		s.emit("mov", s.def(v).as(4), s.rm(x))
	case op == ir.Wrap, op == ir.Bitcast, op == ir.Unlikely:
		s.Alias(v, s.Of(x))
	case op == ir.FEq || op == ir.FNe:
		s.floatEquality(in)
	default:
		return s.materialise(in)
	}
	return true
}

// rotation returns the constant by which an instruction rotates a value left, or nil.
func rotation(in *ir.Instr) *ir.Value {
	if in.Op != ir.Or {
		return nil
	}
	left, right := in.Args[0], in.Args[1]
	if left.Op() != ir.Shl {
		left, right = right, left
	}
	if left.Op() != ir.Shl || right.Op() != ir.ShrU || left.Arg(0) != right.Arg(0) || !left.Arg(1).IsConst {
		return nil
	}
	if n := left.Arg(1); n.Bits > 0 && n.Bits < n.Type.Bits() && right.Arg(1).Is(n.Type.Bits()-n.Bits) {
		return n
	}
	return nil
}

// add overwrites neither operand, unless it is given the register of one.
func (s selector) add(sum arg, x, y *ir.Value) {
	if s.folds(y) {
		s.emit("add", sum.from(s.reg(x)), s.rm(y))
		return
	}
	s.macro([]arg{sum, s.reg(x), s.rmi(y)}, func(o []operand) {
		switch address := at(o[1].reg, 0, 0); {
		case o[0] == o[1]:
			s.op("add", o[0], o[2])
		case o[0] == o[2]:
			s.op("add", o[0], o[1])
		case o[2].kind == memory:
			s.op("mov", o[0], o[2])
			s.op("add", o[0], o[1])
		case o[2].kind == immediate:
			s.op("lea", o[0], at(o[1].reg, o[2].value, 0))
		default:
			address.index, address.scale = o[2].reg, 1
			s.op("lea", o[0], address)
		}
	}).Commutes = !isImmediate(y)
}

func (s selector) multiply(product arg, x *ir.Value, c int64) {
	if fitsDoubleword(c) && c != -1 && !isScale(c-1) && bits.OnesCount64(uint64(c)) != 1 {
		s.emit("imul", product, s.rm(x), number(c))
	} else {
		s.scale(product, s.reg(x), c)
	}
}

// scale multiplies a register by a constant.
func (s selector) scale(product, x arg, c int64) {
	switch {
	case c == -1:
		s.emit("neg", product.from(x))
	case isScale(c - 1):
		s.emit("lea", product, indexed(x, x, c-1))
	case bits.OnesCount64(uint64(c)) == 1:
		s.emit("shl", product.from(x), number(int64(bits.TrailingZeros64(uint64(c)))))
	case fitsDoubleword(c):
		s.emit("imul", product, x, number(c))
	default:
		s.emit("imul", product.from(x), virtual(s.Immediate(c), mach.Use, 8))
	}
}

func indexed(base, index arg, scale int64) arg {
	a := arg{operand: at(rsp, 0, 0), first: base.first, second: index.first}
	a.scale = uint8(scale)
	return a
}

// withIndex adds index*scale to an address that has none.
func (s selector) withIndex(address, index arg, scale int64) arg {
	if !isScale(scale) {
		product, step := s.temp(ir.I64), int64(1)
		for step < 8 && scale != 0 && scale/step%2 == 0 && !isScale(scale/step-1) {
			step *= 2
		}
		s.scale(product, index, scale/step)
		index, scale = product, step
	}
	address.second, address.scale = index.first, uint8(scale)
	return address
}

// divide steers clear of the two cases in which the instruction traps.
func (s selector) divide(in *ir.Instr) {
	result := rax
	if in.Op.WithSign() == ir.RemS {
		result = rdx
	}
	s.macro([]arg{s.def(in.Result()), s.rmi(in.Args[0]), s.reg(in.Args[1])}, func(o []operand) {
		size, divisor, done := o[0].size, o[2], s.NewLabel()
		s.op("xor", gpr(rax, 4), gpr(rax, 4))
		s.op("xor", gpr(rdx, 4), gpr(rdx, 4))
		s.op("test", divisor, divisor)
		s.Branch(equal, done)
		if in.Op.Is(ir.Unsigned) {
			s.op("mov", gpr(rax, size), o[1])
			s.op("div", divisor)
		} else {
			s.op("sub", gpr(rax, size), o[1])
			s.op("cmp", divisor, imm(-1))
			s.Branch(equal, done)
			s.op("neg", gpr(rax, size))
			s.op(map[uint8]string{4: "cdq", 8: "cqo"}[size])
			s.op("idiv", divisor)
		}
		s.Bind(done)
		s.op("mov", o[0], gpr(result, size))
	}).Clobbers = mach.SetOf(rax, rdx)
}
