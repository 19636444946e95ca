package loops

// Counting a loop's iterations before it starts.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// A Counted is a loop with the tests that depend on its counters alone.
type Counted struct {
	*analysis.Evolution
	f *analysis.Func

	tests []test
	// rest has the exits and checks that have such tests, with those of an exit's conditions that are not.
	rest map[*ir.Instr][]*ir.Value
	// bottom is an exit with one test, after all of an iteration's work, which so counts even when it leaves.
	bottom *ir.Instr
}

// A test is a condition that has some truth in every counted iteration.
type test struct {
	cond  *ir.Value
	truth bool
}

// Count returns nil if a loop has no exit that can be counted up to.
func Count(f *analysis.Func, loop *ir.Instr) *Counted {
	if loop.Last().Op != ir.Continue || ir.Count(loop.Body, maxBody) == maxBody {
		return nil
	}
	c := &Counted{Evolution: f.Evolution(loop), f: f, rest: map[*ir.Instr][]*ir.Value{}}
	ends := false
	for i, in := range loop.Body {
		switch {
		case in.Op == ir.If && c.isBottom(in, loop.Body[i+1:len(loop.Body)-1]):
			c.bottom, c.rest[in], ends = in, nil, true
		case in.Op == ir.If && len(f.Order().Exits(in)) > 0:
			if rest, counted := c.split(in.Args[0], 0); counted {
				c.rest[in], ends = rest, true
			}
		case in.Op == ir.Check && c.isCountable(in.Args[0]):
			c.tests, c.rest[in] = append(c.tests, test{in.Args[0], true}), nil
			ends = ends || !c.IsInvariant(in.Args[0])
		}
	}
	if !ends {
		return nil
	}
	return c
}

func (c *Counted) isBottom(exit *ir.Instr, after []*ir.Instr) bool {
	isKnown := func(v *ir.Value) bool { return c.IsLinear(v) || slices.Contains(c.Loop.Last().Args, v) }
	return len(exit.Body) == 1 && exit.Last().Op == ir.Br && c.isCountable(exit.Args[0]) &&
		!slices.ContainsFunc(after, func(in *ir.Instr) bool { return !in.Pure() }) &&
		!slices.ContainsFunc(exit.Last().Args, func(v *ir.Value) bool { return !isKnown(v) })
}

// split notes the tests among the alternatives of an exit's condition, and returns the others.
func (c *Counted) split(cond *ir.Value, depth int) (rest []*ir.Value, counted bool) {
	const maxDepth = 3
	switch {
	case c.isCountable(cond):
		c.tests = append(c.tests, test{cond, false})
		return nil, true
	case cond.Op() == ir.Or && depth < maxDepth:
		left, one := c.split(cond.Arg(0), depth+1)
		right, other := c.split(cond.Arg(1), depth+1)
		return append(left, right...), one || other
	}
	return []*ir.Value{cond}, false
}

func (c *Counted) isCountable(cond *ir.Value) bool {
	if c.IsInvariant(cond) || !cond.Op().Is(ir.Ordering) {
		return c.IsInvariant(cond)
	}
	x, xLinear := c.Step(cond.Arg(0))
	y, yLinear := c.Step(cond.Arg(1))
	return xLinear && yLinear && (x == 0 || y == 0 || x == y)
}

// IsSettled reports whether counted iterations need nothing of an instruction.
func (c *Counted) IsSettled(in *ir.Instr) bool {
	rest, counted := c.rest[in]
	return counted && len(rest) == 0
}

// exitCondition returns the copy of what is left of an exit's.
func (c *Counted) exitCondition(r *ir.Rewriter, exit *ir.Instr) *ir.Value {
	rest, counted := c.rest[exit]
	if !counted {
		return r.Get(exit.Args[0])
	}
	cond := r.Bool(false)
	for _, alternative := range rest {
		cond = r.Op(ir.Or, cond, r.Get(alternative))
	}
	return cond
}

// MayLeaveEarly reports whether a counted iteration can still leave the loop.
func (c *Counted) MayLeaveEarly() bool {
	return slices.ContainsFunc(c.Loop.Body, func(in *ir.Instr) bool { return !c.IsSettled(in) && len(c.f.Order().Exits(in)) > 0 })
}

// HasChecks reports whether a count may be cut short by a check that would fail.
func (c *Counted) HasChecks() bool {
	return slices.ContainsFunc(c.tests, func(t test) bool { return t.truth })
}

// Trips returns how many iterations are counted, if that is a constant.
func (c *Counted) Trips() (int64, bool) {
	r := ir.NewRewriter(ir.NewBuilder("", nil, nil))
	defer r.Finish()
	defer r.Close()
	unknown := func(v *ir.Value) *ir.Value {
		if v.IsConst {
			return r.Get(v)
		}
		return r.Param(v.Type, "")
	}
	at := &position{Counted: c, Rewriter: r, outside: unknown, values: map[*ir.Value]*ir.Value{}}
	for i, p := range c.Loop.Results {
		at.values[p] = unknown(c.Loop.Args[i])
	}
	n := at.lasting(false)
	return n.Bits, n.IsConst
}

// resume copies the loop itself, from a state.
func (c *Counted) resume(r *ir.Rewriter, state []*ir.Value) {
	r.Loop(state, func(params []*ir.Value) []*ir.Value {
		r.SetAll(c.Loop.Results, params)
		return r.Iteration(c.Loop)
	})
}
