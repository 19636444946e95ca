package versioning

// Values that move along x together.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// compareAbreast compares two values that have one stride by their distances from a third, which are uniform.
// A loop such as "for j := i-r; j <= i+r; j++" then counts from 0 to 2*r, and all threads leave it together.
func compareAbreast(f *analysis.Func) *ir.Func {
	shapes, origins, counters := f.Uniformity(), map[*ir.Instr]*ir.Value{}, map[*ir.Value]bool{}
	for in := range ir.All(f.Body) {
		if !in.Op.Is(ir.IntCompare) || in.Op.Is(ir.Unsigned) || !shapes.Of(in.Args[0]).Affine() || shapes.Of(in.Args[0]) != shapes.Of(in.Args[1]) {
			continue
		}
		full := analysis.Full(in.Args[0].Type)
		half := analysis.Interval{Lo: full.Lo / 2, Hi: full.Hi / 2}
		if x, y := f.Ranges().Operands(in); !x.Union(y).In(half) {
			continue
		}
		origins[in] = in.Args[1]
		if c, ok := counterIn(in); ok && shapes.Of(c.Start) == shapes.Of(in.Args[0]) && f.Ranges().Of(c.Start).In(half) {
			origins[in], counters[c.Value] = c.Start, true
		}
	}
	if len(origins) == 0 {
		return f.Func
	}
	return opt.Clean(ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		switch origin := origins[in]; {
		case origin != nil:
			r.Set(in.Result(), r.Op(in.Op, distance(r, r.Get(origin), r.Get(in.Args[0])), distance(r, r.Get(origin), r.Get(in.Args[1]))))
		case in.Op == ir.Loop && slices.ContainsFunc(in.Results, func(p *ir.Value) bool { return counters[p] }):
			countFromZero(r, in, counters)
		default:
			return false
		}
		return true
	}))
}

// counterIn returns the counter that a comparison tests, or whose next value it does.
func counterIn(compare *ir.Instr) (analysis.Induction, bool) {
	for _, v := range compare.Args {
		if v.Op() == ir.Add && v.Arg(1).IsConst {
			v = v.Arg(0)
		}
		if c, ok := analysis.InductionOf(v); ok && c.Stride() != 0 {
			return c, true
		}
	}
	return analysis.Induction{}, false
}

// distance subtracts one copy from another, without the terms that they share.
func distance(r *ir.Rewriter, from, to *ir.Value) *ir.Value {
	form, sum := analysis.AffineOf(to).Plus(from, -1), r.Const(to.Type, 0)
	for _, t := range form.Terms {
		sum = r.Op(ir.Add, sum, r.OpConst(ir.Mul, t.Value, t.Scale))
	}
	return r.OpConst(ir.Add, sum, form.Constant)
}

// countFromZero copies a loop that carries, for some counters, how far they have come.
func countFromZero(r *ir.Rewriter, loop *ir.Instr, counters map[*ir.Value]bool) {
	starts := r.GetAll(loop.Args)
	initial := slices.Clone(starts)
	for i, p := range loop.Results {
		if counters[p] {
			initial[i] = r.Const(p.Type, 0)
		}
	}
	r.Loop(initial, func(params []*ir.Value) []*ir.Value {
		for i, p := range loop.Results {
			if r.Set(p, params[i]); counters[p] {
				r.Set(p, r.Op(ir.Add, starts[i], params[i]))
			}
		}
		next := r.Iteration(loop)
		for c := range analysis.Inductions(loop) {
			if i := slices.Index(loop.Results, c.Value); counters[c.Value] {
				next[i] = r.OpConst(ir.Add, params[i], c.Stride())
			}
		}
		return next
	})
}
