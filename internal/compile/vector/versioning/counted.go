package versioning

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// An index that moves with a loop's counter is good throughout if it is at both ends. The
// span sees to that if it knows the ends; those that come from data are guarded before the loop.

type countedLoop struct {
	*ir.Instr
	analysis.Counted
	f *analysis.Func
}

func (c *countedLoop) isInvariant(v *ir.Value) bool { return c.f.Invariant(c.Instr, v) }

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
		} else if !c.f.Order().Encloses(c.Instr, old.Def) {
			return r.Get(old)
		}
		return nil
	})
}

// guard tests before the loop what the check at a place in its body would, and reports whether it could.
func (c *countedLoop) guard(r *ir.Rewriter, place int) bool {
	check, v := c.Body[place], c.Tested
	if place < c.Exit {
		v = c.Counter.Value
	}
	switch holds := check.Args[0]; {
	case !check.Fault().IsBounds() || holds.Op() != ir.LtU || holds.Arg(0).Type != ir.I64 || !c.isInvariant(holds.Arg(1)) || !c.follows(holds.Arg(0), v):
		return false
	case place < c.Exit && (c.Tested == c.Counter.Value || !c.f.Ranges().NeverWraps(c.Tested.Def)):
		return false
	}
	first, end := c.at(r, v, c.Counter.Value, r.Get(c.Counter.Start)), c.at(r, c.End, nil, nil)
	last, skipped := r.OpConst(ir.Sub, end, 1), r.Op(ir.LeS, end, first)
	if place < c.Exit {
		last, skipped = r.Op(ir.Select, skipped, first, last), r.Bool(false)
	}
	index, length := check.Args[0].Arg(0), c.at(r, check.Args[0].Arg(1), nil, nil)
	low, high := c.at(r, index, v, first), c.at(r, index, v, last)
	guard(r, r.Op(ir.Or, skipped, r.Op(ir.And, r.Op(ir.LeU, low, high), r.Op(ir.LtU, high, length))))
	return true
}

// guardLoops moves the checks of counted loops out of them, where a gang can still be given up.
func guardLoops(f *analysis.Func) *ir.Func {
	if !ir.Contains(f.Body, ir.Loop) || !ir.Contains(f.Body, ir.Check) {
		return f.Func
	}
	replayable, guarded := findReplayable(f), map[*ir.Instr]bool{}
	return ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		if guarded[in] {
			assume(r, in)
		} else if in.Op == ir.Loop && replayable[in] {
			counted, ok := f.Counted(in)
			for place, check := range in.Body {
				guarded[check] = ok && check.Op == ir.Check && (&countedLoop{in, counted, f}).guard(r, place)
			}
		}
		return guarded[in]
	})
}
