package simd

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// An index that moves with a loop's counter is good throughout if it is at both ends. The
// span sees to that if it knows the ends; those that come from data are guarded before the loop.

// A countedLoop has one exit, which is taken when tested has counted up to end.
type countedLoop struct {
	*ir.Instr
	exit                 int // its place in the body
	counter, tested, end *ir.Value
	inside               map[*ir.Instr]bool
}

func asCounted(loop *ir.Instr) *countedLoop {
	c := &countedLoop{Instr: loop, inside: map[*ir.Instr]bool{loop: true}}
	exits := 0
	for in := range ir.All(loop.Body) {
		if c.inside[in] = true; in.Op == ir.Br && !c.inside[in.Target] {
			exits++
		}
	}
	c.exit = slices.IndexFunc(loop.Body, func(in *ir.Instr) bool { return in.Op == ir.If && in.Last().Op == ir.Br })
	if exits != 1 || c.exit < 0 || loop.Body[c.exit].Args[0].Op() != ir.LeS {
		return nil
	}
	c.end, c.tested = loop.Body[c.exit].Args[0].Arg(0), loop.Body[c.exit].Args[0].Arg(1)
	if c.counter = c.tested; c.tested.Op() == ir.Add && c.tested.Arg(1).Is(1) {
		c.counter = c.tested.Arg(0)
	}
	if c.counter.Def != loop || counterIn(c.counter) == nil || !c.isInvariant(c.end) {
		return nil
	}
	return c
}

func (c *countedLoop) isInvariant(v *ir.Value) bool {
	const maxDepth = 3
	var visit func(v *ir.Value, depth int) bool
	visit = func(v *ir.Value, depth int) bool {
		return !c.inside[v.Def] || depth < maxDepth && v.Def.Speculable() && !slices.ContainsFunc(v.Def.Args, func(a *ir.Value) bool { return !visit(a, depth+1) })
	}
	return visit(v, 0)
}

// follows reports whether an index is a value plus something invariant.
func (c *countedLoop) follows(index, v *ir.Value) bool {
	switch op := index.Op(); {
	case index == v || op == ir.SExt && index.Arg(0) == v:
		return true
	case op == ir.Add && c.isInvariant(index.Arg(0)):
		return c.follows(index.Arg(1), v)
	case op == ir.Add:
		return c.isInvariant(index.Arg(1)) && c.follows(index.Arg(0), v)
	}
	return false
}

// at computes a value before the loop, as it would be if v had another.
func (c *countedLoop) at(r *ir.Rewriter, value, v, other *ir.Value) *ir.Value {
	return r.Recompute(value, func(old *ir.Value) *ir.Value {
		if old == v {
			return other
		} else if !c.inside[old.Def] {
			return r.Get(old)
		}
		return nil
	})
}

// guard tests before the loop what the check at a place in its body would, and reports whether it could.
func (c *countedLoop) guard(r *ir.Rewriter, place int, ranges *analysis.Ranges) bool {
	check, v := c.Body[place], c.tested
	if place < c.exit {
		v = c.counter
	}
	switch holds := check.Args[0]; {
	case !check.Fault().IsBounds() || holds.Op() != ir.LtU || holds.Arg(0).Type != ir.I64 || !c.isInvariant(holds.Arg(1)) || !c.follows(holds.Arg(0), v):
		return false
	case place < c.exit && (c.tested == c.counter || !ranges.NeverWraps(c.tested.Def)):
		return false
	}
	first, end := c.at(r, v, c.counter, r.Get(c.Args[slices.Index(c.Results, c.counter)])), c.at(r, c.end, nil, nil)
	last, skipped := r.OpConst(ir.Sub, end, 1), r.Op(ir.LeS, end, first)
	if place < c.exit {
		last, skipped = r.Op(ir.Select, skipped, first, last), r.Bool(false)
	}
	index, length := check.Args[0].Arg(0), c.at(r, check.Args[0].Arg(1), nil, nil)
	low, high := c.at(r, index, v, first), c.at(r, index, v, last)
	guard(r, r.Op(ir.Or, skipped, r.Op(ir.And, r.Op(ir.LeU, low, high), r.Op(ir.LtU, high, length))))
	return true
}

// guardLoops moves the checks of counted loops out of them, where a gang can still be given up.
func guardLoops(f *ir.Func, facts analysis.Facts) *ir.Func {
	fresh, ranges, guarded := findFresh(f, analysis.FindUniformity(f)), analysis.FindRanges(f, facts), map[*ir.Instr]bool{}
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if guarded[in] {
			r.Emit(ir.Assume, nil, ir.Attrs{}, r.Get(in.Args[0]))
		} else if in.Op == ir.Loop && fresh[in] {
			if c := asCounted(in); c != nil {
				for place, check := range in.Body {
					guarded[check] = check.Op == ir.Check && c.guard(r, place, ranges)
				}
			}
		}
		return guarded[in]
	})
}
