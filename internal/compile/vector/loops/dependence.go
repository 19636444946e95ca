package loops

// Dependences through memory, between iterations that would run together.

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// A dependence is two accesses to one root, in program order, of which at least one is a store. They move in step.
type dependence struct {
	first, second *ir.Instr
	step          int64
}

// maxDependences bounds the tests that are made before a loop.
const maxDependences = 24

// dependences returns an access that it cannot tell about, if there is one.
func (c *Counted) dependences() (all []dependence, unknown *ir.Instr) {
	var accesses []*ir.Instr
	for in := range ir.All(c.Loop.Body) {
		if in.Op.IsAccess() && !in.Root.Stable {
			accesses = append(accesses, in)
		}
	}
	for i, first := range accesses {
		if step, _ := c.Step(first.Args[0]); first.Op == ir.Store && step == 0 {
			return nil, first
		}
		for _, second := range accesses[i+1:] {
			if !conflicts(first, second) && !conflicts(second, first) {
				continue
			}
			step, _ := c.Step(first.Args[0])
			if other, _ := c.Step(second.Args[0]); first.Root != second.Root || step == 0 || other != step || len(all) == maxDependences {
				return nil, second
			}
			d := dependence{first, second, step}
			// Offsets that fit one step together never meet in different iterations.
			distance, fixed := analysis.AffineOf(first.Args[0]).DistanceTo(analysis.AffineOf(second.Args[0]))
			switch size := max(step, -step); {
			case !fixed:
				all = append(all, d)
			case (distance > size-second.AccessSize() || distance < first.AccessSize()-size) && d.forbids(distance, maxLanes):
				return nil, second
			}
		}
	}
	return all, nil
}

// maxLanes is the most iterations that run together.
const maxLanes = 64

func conflicts(store, other *ir.Instr) bool {
	return store.Op == ir.Store && analysis.MayAlias(store.Root, other.Root)
}

// windows returns the distances from the first offset to the second at which some lanes would get the order wrong.
// A load may go before the stores of earlier iterations. Nothing else may change places, since later passes hold stores back.
func (d dependence) windows(lanes int) []analysis.Interval {
	window := func(step int64) analysis.Interval {
		reach := step * int64(lanes-1)
		return analysis.Interval{Lo: min(step, reach) - d.second.AccessSize() + 1, Hi: max(step, reach) + d.first.AccessSize() - 1}
	}
	if d.first.Op == ir.Load {
		return []analysis.Interval{window(d.step)}
	}
	return []analysis.Interval{window(d.step), window(-d.step)}
}

func (d dependence) forbids(distance int64, lanes int) bool {
	windows := d.windows(lanes)
	return windows[0].Has(distance) || windows[len(windows)-1].Has(distance)
}

// allows builds the converse of forbids.
func (d dependence) allows(p *position, lanes int) *ir.Value {
	distance, apart := p.Op(ir.Sub, p.now(d.second.Args[0]), p.now(d.first.Args[0])), p.Bool(true)
	for _, w := range d.windows(lanes) {
		apart = p.Op(ir.And, apart, p.Op(ir.LtU, p.Int(w.Hi-w.Lo), p.OpConst(ir.Sub, distance, w.Lo)))
	}
	return apart
}
