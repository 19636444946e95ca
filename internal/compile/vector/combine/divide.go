package combine

// Dividing small integers. Vectors of them are divided sooner in float32 than by a product of 64 bits, or in float64.

import (
	"math"
	"math/bits"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// divideInFloats leaves alone what goes into an address, since later stages must see how that steps and where it ends.
func divideInFloats(f *analysis.Func) *ir.Func {
	if !ir.Contains(f.Body, ir.DivS, ir.DivU, ir.RemS, ir.RemU) {
		return f.Func
	}
	indices := map[*ir.Value]bool{}
	var mark func(v *ir.Value)
	mark = func(v *ir.Value) {
		if !indices[v] && v.Op().Is(ir.Lanewise) {
			indices[v] = true
			for _, a := range v.Def.Args {
				mark(a)
			}
		}
	}
	for in := range ir.All(f.Body) {
		if in.Op.IsAccess() {
			mark(in.Args[0])
		}
	}
	picks := func(in *ir.Instr) bool {
		return in.Op.Is(ir.Division) && !indices[in.Result()] && isSmallDivision(f, in)
	}
	return ir.ReplaceSome(f.Func, picks, func(r *ir.Rewriter, in *ir.Instr) bool {
		x, y := r.Get(in.Args[0]), r.Get(in.Args[1])
		v := floatQuotient(r.Builder, x, y)
		if in.Op.WithSign() == ir.RemS {
			v = r.Op(ir.Sub, x, r.Op(ir.Mul, v, y))
		}
		r.Set(in.Result(), v)
		return true
	})
}

// maxDividend leaves float32 two bits to spare. A quotient that is no integer is then further from one than its errors reach.
const maxDividend = 1<<22 - 1

func isSmallDivision(f *analysis.Func, in *ir.Instr) bool {
	x, y := in.Args[0], in.Args[1]
	dividend, divisor := f.Ranges().Operands(in)
	switch {
	case x.Type != ir.I32 || !f.Uniformity().Of(in.Result()).Varying || dividend.Lo < 0 && in.Op.Is(ir.Unsigned):
		return false
	case y.IsConst && (y.Bits&(y.Bits-1) == 0 || !f.Uniformity().Of(x).Varying):
		return false // there are quicker ways
	}
	return dividend.In(analysis.Interval{Lo: -maxDividend, Hi: maxDividend}) && divisor.Lo >= 1
}

func floatQuotient(b *ir.Builder, x, y *ir.Value) *ir.Value {
	op, operand := ir.FDiv, b.Convert(ir.SToF, ir.F32, y)
	if y.IsConst {
		// It is rounded up, so that a quotient which is an integer is not undercut.
		if op, operand = ir.FMul, b.Float(ir.F32, 1/float64(y.Bits)); math.FMA(operand.Float(), float64(y.Bits), -1) < 0 {
			operand = b.Const(ir.F32, operand.Bits+1)
		}
	}
	return b.Convert(ir.FToS, ir.I32, b.Value(op, ir.F32, ir.Attrs{}, b.Convert(ir.SToF, ir.F32, x), operand))
}

// divideByProduct divides a small scalar by a constant with an ordinary multiplication, as in the work that starts each row.
// A dividend of n bits needs a reciprocal of n+1 (Granlund and Montgomery, 1994).
func divideByProduct(f *analysis.Func) *ir.Func {
	picks := func(in *ir.Instr) bool {
		if in.Op != ir.DivU && in.Op != ir.RemU || in.Result().Type != ir.I64 || !in.Args[1].IsConst || !f.Uniformity().Of(in.Result()).Uniform() {
			return false
		}
		dividend, d := f.Ranges().Operands(in)
		return dividend.Union(d).In(analysis.Interval{Hi: math.MaxInt32}) && d.Lo&(d.Lo-1) != 0
	}
	return ir.ReplaceSome(f.Func, picks, func(r *ir.Rewriter, in *ir.Instr) bool {
		dividend, _ := f.Ranges().Operands(in)
		x, d := r.Get(in.Args[0]), in.Args[1].Bits
		shift := int64(bits.Len64(uint64(dividend.Hi)) + bits.Len64(uint64(d)))
		v := r.OpConst(ir.ShrU, r.OpConst(ir.Mul, x, 1<<shift/d+1), shift)
		if in.Op == ir.RemU {
			v = r.Op(ir.Sub, x, r.OpConst(ir.Mul, v, d))
		}
		r.Set(in.Result(), v)
		return true
	})
}
