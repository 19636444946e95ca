package amd64

// The rules for arithmetic on vectors and masks.

import (
	"strings"

	"github.com/throng/throng/internal/ir"
)

// In a mnemonic @ is the letter for the elements of the first operand, and # that for the result's.
var (
	vectorBinary = map[ir.Op]string{
		ir.Add: "vpadd@", ir.Sub: "vpsub@", ir.Mul: "vpmull@", ir.And: "vpand", ir.Or: "vpor", ir.Xor: "vpxor",
		ir.MinS: "vpmins@", ir.MaxS: "vpmaxs@", ir.MinU: "vpminu@", ir.MaxU: "vpmaxu@",
		ir.MulHighS: "vpmulhw", ir.MulHighU: "vpmulhuw", ir.MulLowS: "vpmuldq", ir.MulLowU: "vpmuludq", ir.DotHalves: "vpmaddwd",
	}
	vectorShifts      = map[ir.Op]string{ir.Shl: "vpsll", ir.ShrS: "vpsra", ir.ShrU: "vpsrl"}
	vectorConversions = map[ir.Op]string{
		ir.SExt: "vpmovsx@#", ir.ZExt: "vpmovzx@#", ir.FExt: "vcvtps2pd", ir.FRound: "vcvtpd2ps",
		ir.SToF: "vcvt@q2p#", ir.UToF: "vcvtu@q2p#", ir.FToS: "vcvttp@2#q",
	}
	maskLogic = map[ir.Op]string{ir.And: "kand", ir.Or: "kor", ir.Xor: "kxor"}
)

func letter(t ir.Type) string {
	switch {
	case inMaskRegister(t):
		return sizeLetter(int64(max(t.Lanes()/8, 1)))
	case t.IsFloat():
		return floatSuffix(t)[1:]
	}
	return sizeLetter(t.Elem().Size())
}

func sizeLetter(bytes int64) string { return [...]string{1: "b", 2: "w", 4: "d", 8: "q"}[bytes] }

func mnemonic(pattern string, in *ir.Instr) string {
	return strings.Replace(strings.Replace(pattern, "@", letter(in.Args[0].Type), 1), "#", letter(in.Result().Type), 1)
}

func (s selector) vector(in *ir.Instr) bool {
	v, x, y := in.Result(), in.Args[0], in.Args[len(in.Args)-1]
	switch op := in.Op; {
	case op == ir.Bitcast:
		s.Alias(v, s.Of(x))
	case op.IsCompare():
		return s.compareVectors(in)
	case inMaskRegister(v.Type):
		return s.maskLogic(in)
	case s.avx512 && (op == ir.Select && s.underMask(in) || s.ternary(in)):
	case op == ir.Clz:
		s.emit("vplzcnt"+letter(v.Type), s.def(v), s.rm(x))
	case op == ir.Select:
		s.blend(s.def(v), v.Type, s.reg(x), s.rm(in.Args[1]), s.reg(y))
	case op == ir.Not:
		s.emit("vpxor", s.def(v), s.reg(x), s.lanes(v.Type, func(int) int64 { return -1 }))
	case s.avx512 && v.Type.Bits() >= 32 && rotation(in) != nil:
		s.emit("vprol"+letter(v.Type), s.def(v), s.reg(x.Arg(0)), number(rotation(in).Bits))
	case op == ir.And && s.negated(x) != nil:
		s.emit("vpandn", s.def(v), s.reg(s.negated(x)), s.rm(y))
	case op == ir.And && s.negated(y) != nil:
		s.emit("vpandn", s.def(v), s.reg(s.negated(y)), s.rm(x))
	case vectorBinary[op] != "":
		x, y = s.ordered(in)
		if op.Is(ir.Commutative) {
			s.commute(mnemonic(vectorBinary[op], in), s.def(v), s.reg(x), s.rm(y))
		} else {
			s.emit(mnemonic(vectorBinary[op], in), s.def(v), s.reg(x), s.rm(y))
		}
	case op.Is(ir.Shift) && !in.CountFits():
		return false
	case op.Is(ir.Shift) && y.IsConst:
		s.emit(vectorShifts[op]+letter(x.Type), s.def(v), s.reg(x), number(y.Bits))
	case op.Is(ir.Shift):
		s.emit(vectorShifts[op]+"v"+letter(x.Type), s.def(v), s.reg(x), s.rm(y))
	case vectorConversions[op] != "":
		s.emit(mnemonic(vectorConversions[op], in), s.def(v), s.rm(x))
	default:
		return v.Type.IsFloat() && s.floatArithmetic(in)
	}
	return true
}

// negated returns what v is the complement of, or nil.
func (s selector) negated(v *ir.Value) *ir.Value {
	for v.Op() == ir.Bitcast {
		v = v.Arg(0)
	}
	if v.Op() == ir.Not && s.Near(v) {
		return v.Arg(0)
	}
	return nil
}

func (s selector) compareVectors(in *ir.Instr) bool {
	v, op, t := in.Result(), in.Op, in.Args[0].Type
	switch x, y := s.ordered(in); {
	case t.IsFloat():
		s.emit("vcmp"+floatSuffix(t), s.def(v), s.reg(x), s.rm(y), number(predicates[op]))
	case s.avx512 && op.Is(ir.Unsigned):
		s.emit("vpcmpu"+letter(t), s.def(v), s.reg(x), s.rm(y), number(predicates[op]))
	case s.avx512:
		s.emit("vpcmp"+letter(t), s.def(v), s.reg(x), s.rm(y), number(predicates[op]))
	case op == ir.Eq:
		s.commute("vpcmpeq"+letter(t), s.def(v), s.reg(x), s.rm(y))
	case op == ir.LtS:
		s.emit("vpcmpgt"+letter(t), s.def(v), s.reg(y), s.rm(x))
	default:
		return false
	}
	return true
}

func (s selector) maskLogic(in *ir.Instr) bool {
	v, x, y := in.Result(), in.Args[0], in.Args[len(in.Args)-1]
	if in.Op == ir.And && s.negated(y) != nil {
		x, y = y, x
	}
	switch op, size := in.Op, letter(v.Type); {
	case op == ir.Not && v.Type.Lanes() < 8:
		s.emit("kxorb", s.def(v), s.reg(x), s.reg(&ir.Value{Type: v.Type, IsConst: true, Bits: 1}))
	case op == ir.Not:
		s.emit("knot"+size, s.def(v), s.reg(x))
	case op == ir.And && s.negated(x) != nil:
		s.emit("kandn"+size, s.def(v), s.reg(s.negated(x)), s.reg(y))
	case maskLogic[op] != "":
		s.emit(maskLogic[op]+size, s.def(v), s.reg(x), s.reg(y))
	default:
		return false
	}
	return true
}

func under(m arg, zeroing bool) arg {
	m.kind, m.value = writeMask, int64(bit(zeroing))
	return m
}

func (s selector) blend(result arg, t ir.Type, m, then, otherwise arg) {
	switch {
	case s.avx512:
		s.emit("vpblendm"+letter(t.Int()), result, otherwise, then, under(m, false))
	case t.Bits() <= 16:
		s.emit("vpblendvb", result, otherwise, then, m)
	default:
		s.emit("vblendvp"+letter(t.Float()), result, otherwise, then, m)
	}
}

// maskMove names the instruction that gives a bit for each lane, or two if those have 16 bits.
func maskMove(t ir.Type) string {
	switch {
	case inMaskRegister(t):
		return "kmov" + sizeLetter(int64(sizeOf(t)))
	case t.Bits() == 16:
		return "vpmovmskb"
	}
	return "vmovmskp" + letter(t.Float())
}
