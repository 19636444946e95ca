package arm64

// The rules for floats, most of which serve scalars and vectors alike.

import (
	"math"

	"github.com/throng/throng/internal/ir"
)

var floatArithmetic = map[ir.Op]string{
	ir.FAdd: "fadd", ir.FSub: "fsub", ir.FMul: "fmul", ir.FDiv: "fdiv", ir.FMin: "fmin", ir.FMax: "fmax",
	ir.FNeg: "fneg", ir.FAbs: "fabs", ir.Sqrt: "fsqrt",
	ir.Floor: "frintm", ir.Ceil: "frintp", ir.Trunc: "frintz", ir.Round: "frinta", ir.RoundEven: "frintn",
}

func (s selector) floatArithmetic(in *ir.Instr) arg {
	t, x, y := in.Result().Type, in.Args[0], in.Args[len(in.Args)-1]
	switch op, name := in.Op, floatArithmetic[in.Op]; {
	case op == ir.FMA:
		return s.fused(x, in.Args[1], y)
	case op == ir.FMul:
		first, second := s.factors(x, y)
		return s.compute(name, t, first, second)
	case op == ir.FAbs && s.absorbs(x, ir.FSub):
		return s.compute("fabd", t, s.reg(x.Arg(0)), s.reg(x.Arg(1)))
	case name == "":
		return noRule
	case len(in.Args) == 1:
		return s.compute(name, t, s.reg(x))
	default:
		return s.compute(name, t, s.reg(x), s.reg(y))
	}
}

// factors returns the operands of a product. The second is a lane, if that spares a Splat.
func (s selector) factors(x, y *ir.Value) (arg, arg) {
	isLane := func(v *ir.Value) bool { return v.Op() == ir.Splat && s.Near(v) }
	if isLane(x) && !isLane(y) {
		x, y = y, x
	}
	if isLane(y) {
		return s.reg(x), s.reg(y.Arg(0)).lane(y.Type, 0)
	}
	return s.reg(x), s.reg(y)
}

func (s selector) fused(x, y, addend *ir.Value) arg {
	onVectors, onScalars := "fmla", "fmadd"
	if y.Op() == ir.FNeg && s.Near(y) {
		x, y = y, x
	}
	if x.Op() == ir.FNeg && s.Near(x) {
		x, onVectors, onScalars = x.Arg(0), "fmls", "fmsub"
	}
	first, second := s.factors(x, y)
	if !x.Type.IsVector() {
		return s.compute(onScalars, x.Type, first, second, s.reg(addend))
	}
	return s.update(onVectors, s.reg(addend), first, second)
}

// float has the other rules for scalars.
func (s selector) float(in *ir.Instr) arg {
	t, x := in.Result().Type, in.Args[0]
	switch op := in.Op; op {
	case ir.Select:
		return s.choose(x, in.Args[1], in.Args[2])
	case ir.FExt, ir.FRound:
		return s.compute("fcvt", t, s.reg(x))
	case ir.SToF, ir.UToF:
		return s.compute(bySign(op, "cvtf"), t, s.reg(x))
	case ir.FToS:
		// The instruction saturates, which is right only below the range.
		below := testBy(mi, "fcmp", s.reg(x), s.bound(x.Type, t))
		return s.conditional("csel", t, below, s.compute("fcvtzs", t, s.reg(x)), s.constant(t, least(t)))
	}
	return noRule
}

func least(t ir.Type) int64 { return -1 << (t.Bits() - 1) }

// bound returns the least float that is too large for an integer type.
func (s selector) bound(float, integer ir.Type) arg {
	bound := -float64(least(integer))
	if float.Bits() == 32 {
		return s.constant(float, int64(math.Float32bits(float32(bound))))
	}
	return s.constant(float, int64(math.Float64bits(bound)))
}
