package versioning

// Narrow loads under a condition on data, as in "n == 2 && cells[i] == 1". Few vector units
// load those under a mask. Made by all threads, behind a guard, they leave branches that become selects.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// maxPreloaded is the size of the largest block whose branches are likely to go.
const maxPreloaded = 48

func preload(f *analysis.Func) *ir.Func {
	narrow := func(in *ir.Instr) bool { return in.Op == ir.Load && in.AccessSize() < 4 && f.Uniformity().Masked[in] }
	early := map[*ir.Instr][]*ir.Instr{} // by block
	var replayable map[*ir.Instr]bool
	for block := range ir.All(f.Body) {
		if block.Op != ir.Block || ir.Count(block.Body, maxPreloaded) == maxPreloaded || !slices.ContainsFunc(slices.Collect(ir.All(block.Body)), narrow) {
			continue
		}
		if replayable == nil {
			replayable = findReplayable(f)
		}
		if list := (preloader{f, block}).find(); len(list) > 0 && replayable[block] {
			early[block] = list
		}
	}
	return ir.ReplaceSome(f.Func, func(in *ir.Instr) bool { return early[in] != nil }, func(r *ir.Rewriter, block *ir.Instr) bool {
		for _, in := range early[block] {
			r.Locate(in)
			operand := r.Recompute(in.Args[0], func(v *ir.Value) *ir.Value {
				if f.Order().Encloses(block, v.Def) {
					return nil
				}
				return r.Get(v)
			})
			// The builder finds these again when it comes to the originals.
			if in.Op == ir.Check {
				guard(r, operand)
			} else {
				r.Value(ir.Load, in.Result().Type, in.Attrs, operand)
			}
		}
		r.Locate(block)
		return false
	})
}

type preloader struct {
	*analysis.Func
	block *ir.Instr
}

// find returns the loads that can be made before the block, each after the checks that it needs.
func (p preloader) find() (early []*ir.Instr) {
	var checks []*ir.Instr
	for in := range ir.All(p.block.Body) {
		switch in.Op {
		case ir.If:
			if !p.isOfElements(in.Args[0]) {
				return early
			}
		case ir.Check:
			if !in.Fault().IsBounds() || !p.isComputed(in.Args[0], 0) {
				return early
			}
			checks = append(checks, in)
		case ir.Loop, ir.Unreachable:
			return early
		case ir.Load:
			if p.isChecked(in, checks) {
				early, checks = append(append(early, checks...), in), nil
			}
		}
	}
	return early
}

// isOfElements reports whether a condition only compares what differs from thread to thread with
// the like, or with constants. It then cannot be why a check of a consecutive index has been dropped.
func (p preloader) isOfElements(c *ir.Value) bool {
	for work, i := []*ir.Value{c}, 0; i < len(work); i++ {
		switch v := work[i]; {
		case !p.Uniformity().Of(v).Varying || i > maxPreloaded:
			return false
		case v.Op() == ir.Not || v.Op() == ir.And || v.Op() == ir.Or:
			work = append(work, v.Def.Args...)
		case v.Op().Is(ir.IntCompare):
			if slices.ContainsFunc(v.Def.Args, func(a *ir.Value) bool { return !a.IsConst && !p.Uniformity().Of(a).Varying }) {
				return false
			}
		}
	}
	return true
}

// isComputed reports whether a value is arithmetic on what is known before the block.
func (p preloader) isComputed(v *ir.Value, depth int) bool {
	const maxDepth = 6
	if !p.Order().Encloses(p.block, v.Def) {
		return true
	}
	return depth < maxDepth && v.Def.Speculable() && !slices.ContainsFunc(v.Def.Args, func(a *ir.Value) bool { return !p.isComputed(a, depth+1) })
}

// isChecked reports whether a load is narrow and consecutive, and at the index that the latest check has tested.
func (p preloader) isChecked(load *ir.Instr, checks []*ir.Instr) bool {
	offset := load.Args[0]
	if len(checks) == 0 || !load.Root.Stable || load.AccessSize() >= 4 || !p.Uniformity().Of(offset).Affine() || !p.isComputed(offset, 0) {
		return false
	}
	for at := load.Pos; at != nil; at = at.Caller {
		if at.Func != nil && at.Func.Flags&ir.Unsafe != 0 {
			return false
		}
	}
	check := checks[len(checks)-1]
	if check.Fault() != ir.FaultIndex || check.Args[0].Op() != ir.LtU {
		return false
	}
	index := check.Args[0].Arg(0)
	parts := analysis.Subscripts(offset)
	return slices.Contains(parts.Absorbed, index) || slices.ContainsFunc(parts.Terms, func(t analysis.Term) bool { return t.Value == index })
}
