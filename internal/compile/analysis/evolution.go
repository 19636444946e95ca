package analysis

// Scalar evolution, of the first degree: how a loop's values change from one iteration to the next.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// An Evolution knows the linear values of a loop: those that each iteration adds a constant to,
// wrapping as their types do. All can be computed before the loop, from where its counters start.
type Evolution struct {
	Loop *ir.Instr
	// Counters are the inductions whose steps the loop does not change.
	Counters []Induction

	f      *Func
	steps  map[*ir.Value]int64
	ranges map[*ir.Value]Interval
	exact  map[*ir.Value]bool // it does not wrap in any iteration that runs
}

// Evolution analyses a loop that ends in a continue.
func (f *Func) Evolution(loop *ir.Instr) *Evolution {
	e := &Evolution{Loop: loop, f: f, steps: map[*ir.Value]int64{}, ranges: map[*ir.Value]Interval{}, exact: map[*ir.Value]bool{}}
	for counter := range Inductions(loop) {
		if step := counter.Stride(); step != 0 && max(step, -step) <= maxStride {
			e.steps[counter.Value] = step
			e.exact[counter.Value] = counter.Value.Type == ir.I32 && f.Ranges().NeverWraps(counter.Next.Def)
		}
	}
	for _, top := range loop.Body {
		e.visit(top, true)
		for in := range ir.All(top.Body) {
			e.visit(in, false)
		}
	}
	for counter := range Inductions(loop) {
		if e.IsInvariant(counter.Step) {
			e.Counters = append(e.Counters, counter)
		}
	}
	return e
}

// Step returns what each iteration adds to a value, if that is linear.
func (e *Evolution) Step(v *ir.Value) (step int64, linear bool) {
	if !e.Inside(v) {
		return 0, true
	}
	step, linear = e.steps[v]
	return step, linear
}

// IsLinear reports whether a value has a step.
func (e *Evolution) IsLinear(v *ir.Value) bool {
	_, linear := e.Step(v)
	return linear
}

// IsInvariant reports whether a value is linear, and never changes.
func (e *Evolution) IsInvariant(v *ir.Value) bool {
	step, linear := e.Step(v)
	return linear && step == 0
}

// Range bounds a linear integer as it is when computed at the start of an iteration, whether or not that would have reached it.
func (e *Evolution) Range(v *ir.Value) Interval {
	switch r, known := e.ranges[v]; {
	case known:
		return r
	case !e.Inside(v) || v.Def == e.Loop || len(v.Def.Args) == 0:
		return e.f.Ranges().Of(v)
	case v.Op().Is(ir.IntBinary):
		e.ranges[v] = arithmetic(v.Op(), v.Type, e.Range(v.Arg(0)), e.Range(v.Arg(1)))
	case v.Op() == ir.SExt:
		e.ranges[v] = e.Range(v.Arg(0))
	default:
		e.ranges[v] = Full(v.Type)
	}
	return e.ranges[v]
}

// Inside reports whether the loop defines a value.
func (e *Evolution) Inside(v *ir.Value) bool { return e.f.Order().Encloses(e.Loop, v.Def) }

// visit is told whether every iteration that goes on runs the instruction.
func (e *Evolution) visit(in *ir.Instr, always bool) {
	if !in.Pure() || slices.ContainsFunc(in.Args, func(a *ir.Value) bool { return !e.IsLinear(a) }) {
		return
	}
	v := in.Result()
	if !slices.ContainsFunc(in.Args, func(a *ir.Value) bool { return !e.IsInvariant(a) }) {
		e.steps[v] = 0
		return
	}
	last := in.Args[len(in.Args)-1]
	step, other := e.steps[in.Args[0]], e.steps[last]
	switch {
	case in.Op == ir.Add:
		step += other
	case in.Op == ir.Sub:
		step -= other
	case in.Op == ir.Mul && last.IsConst && last.Bits >= -maxStride && last.Bits <= maxStride:
		step *= last.Bits
	case in.Op == ir.Shl && last.IsConst && last.Unsigned() <= 20:
		step <<= last.Bits
	case in.Op == ir.Wrap, in.Op == ir.SExt && e.exact[last]:
	default:
		return
	}
	if max(step, -step) > maxStride {
		return
	}
	e.steps[v] = step
	if always && v.Type == ir.I32 && in.Op != ir.Wrap {
		e.exact[v] = e.f.Ranges().NeverWraps(in) && !slices.ContainsFunc(in.Args, func(a *ir.Value) bool { return !e.exact[a] && !e.IsInvariant(a) })
	}
}
