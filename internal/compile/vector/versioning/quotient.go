package versioning

// Quotients and remainders, also as shifts and masks. Between two steps of i/w, that is fixed and i%w is consecutive.

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// The least constant divisors that leave spans worth having: any, and one that wraps an index round its row.
const minPeriod, minWrapped = 256, 12

// maxWraps is how often (x+dx+w)%w can wrap.
const maxWraps = 2

// Period returns the constant by which an instruction divides a natural number, or 0.
func Period(in *ir.Instr) int64 {
	if len(in.Args) != 2 || !in.Args[1].IsConst || !in.Args[1].Type.IsInt() || in.Args[1].Bits <= 0 {
		return 0
	}
	switch c := in.Args[1].Bits; {
	case in.Op.Is(ir.Division):
		return c
	case in.Op == ir.ShrU && c < 30:
		return 1 << c
	case in.Op == ir.And && c&(c+1) == 0:
		return max(c+1, 0)
	}
	return 0
}

// IsRemainder tells the operations that have a Period apart.
func IsRemainder(op ir.Op) bool { return op == ir.RemS || op == ir.RemU || op == ir.And }

// EndsSpans reports whether a division, shift or mask is worth settling, given the stride of its dividend.
func EndsSpans(f *analysis.Func, in *ir.Instr, stride int64) bool {
	n, d := dividendOf(f, in)
	period, shifted := Period(in), n.Op() == ir.Add || n.Op() == ir.Sub
	switch {
	case stride <= 0:
		return false
	case in.Op == ir.And && !d.IsConst:
		// Other masks than those of (x+1)&(w-1) may have no ones at the bottom.
		return shifted && (d.Def == nil || d.Op() == ir.Add && d.Arg(1).Is(-1))
	case !d.IsConst:
		return in.Op.Is(ir.Division)
	case period >= minPeriod*stride:
		return true
	case !IsRemainder(in.Op) || period < minWrapped*stride || !shifted:
		return false
	}
	r := f.Ranges().Of(n)
	return r.Hi/period-r.Lo/period <= maxWraps
}

// dividendOf returns an instruction's operands, of which a mask is the second.
func dividendOf(f *analysis.Func, in *ir.Instr) (n, d *ir.Value) {
	if n, d = in.Args[0], in.Args[1]; in.Op == ir.And && f.Uniformity().Of(n).Uniform() {
		return d, n
	}
	return n, d
}

// settleQuotient ends the span where i/w steps.
func (s *splitter) settleQuotient(in *ir.Instr, at place) {
	dividend, divisor := dividendOf(s.f, in)
	n, ok := s.boundsOf(dividend, at)
	if s.fix(divisor) == nil || !ok || n.lo == nil || n.hi == nil || !EndsSpans(s.f, in, n.stride) {
		return
	}
	if r, period := s.f.Ranges().Of(dividend), Period(in); IsRemainder(in.Op) && period > 0 && r.Lo >= 0 && r.Lo/period == r.Hi/period {
		s.wrapped[in.Result()] = wrap{dividend, s.Const(divisor.Type, r.Lo/period*period)}
		return
	}
	t, d, first := divisor.Type, s.long(s.fix(divisor)), s.atStart(n)
	if in.Op == ir.And {
		// Only the mask's lowest ones count, and a negative number is as good as any.
		low := s.OpConst(ir.And, s.Op(ir.And, d, s.OpConst(ir.Xor, s.OpConst(ir.Add, d, 1), -1)), 1<<61-1)
		s.keepBelow(at, n, s.Op(ir.Or, first, low))
		s.wrapped[in.Result()] = wrap{dividend, s.Resize(t, s.Op(ir.And, first, s.OpConst(ir.Xor, d, -1)))}
		return
	}
	if in.Op == ir.ShrU {
		d = s.Int(Period(in))
	}
	// A dividend that does not reach a huge divisor has the quotient 0 either way.
	s.require(at, s.Op(ir.LtS, s.Int(0), d))
	d = s.OpConst(ir.MaxS, s.OpConst(ir.MinS, d, 1<<61), 1)
	quotient := s.Op(ir.DivU, first, d)
	taken := s.Op(ir.Mul, quotient, d)
	s.keepNatural(at, n)
	s.keepBelow(at, n, s.OpConst(ir.Sub, s.Op(ir.Add, taken, d), 1))
	if IsRemainder(in.Op) {
		s.wrapped[in.Result()] = wrap{dividend, s.Resize(t, taken)}
	} else {
		s.fixed[in.Result()] = s.Resize(t, quotient)
	}
}

// keepBelow ends the span before n can pass a fixed value.
func (s *splitter) keepBelow(at place, n bounds, most *ir.Value) {
	room := s.scaled(n, -1)
	room.lo = s.Op(ir.Add, room.lo, most)
	s.keepNatural(at, room)
}

// boundWraps takes remainders by subtracting, where ranges leave few quotients.
func boundWraps(f *analysis.Func) *ir.Func {
	few := func(in *ir.Instr) bool {
		if in.Op != ir.RemS && in.Op != ir.RemU || Period(in) == 0 {
			return false
		}
		n, _ := f.Ranges().Operands(in)
		return n.Lo >= 0 && n.Hi/Period(in)-n.Lo/Period(in) <= maxWraps
	}
	return ir.ReplaceSome(f.Func, few, func(r *ir.Rewriter, in *ir.Instr) bool {
		n, _ := f.Ranges().Operands(in)
		d := Period(in)
		v := r.OpConst(ir.Sub, r.Get(in.Args[0]), n.Lo/d*d)
		for range n.Hi/d - n.Lo/d {
			v = r.Op(ir.Select, r.OpConst(ir.LtS, v, d), v, r.OpConst(ir.Sub, v, d))
		}
		r.Set(in.Result(), v)
		return true
	})
}
