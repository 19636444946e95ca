package analysis

// Loops and their induction variables.

import (
	"iter"
	"math"
	"slices"

	"github.com/throng/throng/internal/ir"
)

// An Induction is a loop's parameter that each iteration adds something to.
type Induction struct {
	Value, Start *ir.Value
	Next, Step   *ir.Value // Next is Value plus Step, which may itself change
}

// InductionOf reports whether v is one.
func InductionOf(v *ir.Value) (Induction, bool) {
	if v.Op() != ir.Loop || v.Def.Last().Op != ir.Continue {
		return Induction{}, false
	}
	i, _ := slices.BinarySearchFunc(v.Def.Results, v, ir.CompareAge)
	next := v.Def.Last().Args[i]
	if next.Op() != ir.Add || !slices.Contains(next.Def.Args, v) {
		return Induction{}, false
	}
	return Induction{v, v.Def.Args[i], next, next.Arg(1 - slices.Index(next.Def.Args, v))}, true
}

// Inductions iterates over those of a loop.
func Inductions(loop *ir.Instr) iter.Seq[Induction] {
	return func(yield func(Induction) bool) {
		for _, p := range loop.Results {
			if counter, ok := InductionOf(p); ok && !yield(counter) {
				return
			}
		}
	}
}

// Stride is the step, if that is a constant, or else 0.
func (i Induction) Stride() int64 {
	if !i.Step.IsConst {
		return 0
	}
	return i.Step.Bits
}

// Invariant reports whether v is the same in every iteration of a loop, and can be computed before it.
func (f *Func) Invariant(loop *ir.Instr, v *ir.Value) bool {
	const maxDepth = 3
	var visit func(v *ir.Value, depth int) bool
	visit = func(v *ir.Value, depth int) bool {
		return !f.Order().Encloses(loop, v.Def) ||
			depth < maxDepth && v.Def.Speculable() && !slices.ContainsFunc(v.Def.Args, func(a *ir.Value) bool { return !visit(a, depth+1) })
	}
	return visit(v, 0)
}

// A Counted is a loop with one exit, which is taken when Tested has counted up in ones to End.
type Counted struct {
	Counter     Induction
	Tested, End *ir.Value // the counter or its next value; an invariant
	Exit        int       // its place in the body
}

// Counted reports whether a loop is one.
func (f *Func) Counted(loop *ir.Instr) (Counted, bool) {
	exit := slices.IndexFunc(loop.Body, func(in *ir.Instr) bool {
		return in.Op == ir.If && in.Last().Op == ir.Br && !f.Order().Encloses(loop, in.Last().Target)
	})
	if exit < 0 || len(f.Order().Exits(loop)) != 1 || loop.Body[exit].Args[0].Op() != ir.LeS {
		return Counted{}, false
	}
	test := loop.Body[exit].Args[0]
	for counter := range Inductions(loop) {
		if end, tested := test.Arg(0), test.Arg(1); counter.Stride() == 1 && (tested == counter.Value || tested == counter.Next) {
			return Counted{counter, tested, end, exit}, f.Invariant(loop, end)
		}
	}
	return Counted{}, false
}

// MaxTrips bounds the iterations of a loop by the ranges of its counters. It may be infinite.
func (f *Func) MaxTrips(loop *ir.Instr) float64 {
	trips := math.Inf(1)
	for counter := range Inductions(loop) {
		if r := f.Ranges().Of(counter.Value); counter.Stride() != 0 && f.Ranges().NeverWraps(counter.Next.Def) {
			trips = min(trips, (float64(r.Hi)-float64(r.Lo))/math.Abs(float64(counter.Stride()))+1)
		}
	}
	return trips
}

// Weighted iterates over the instructions of a region, with a guess at how often each runs.
func Weighted(region []*ir.Instr) iter.Seq2[*ir.Instr, float64] {
	return func(yield func(*ir.Instr, float64) bool) { weigh(region, 1, yield) }
}

func weigh(region []*ir.Instr, runs float64, yield func(*ir.Instr, float64) bool) bool {
	const trips = 16
	for _, in := range region {
		inside := runs
		if in.Op == ir.Loop {
			inside *= trips
		}
		if !yield(in, runs) || !weigh(in.Body, inside, yield) {
			return false
		}
	}
	return true
}
