package plan

// Lanes along y or z, where neighbours on that axis use neighbouring elements.

import (
	"cmp"
	"math"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

// turned exchanges x with the axis along which accesses are the cheapest, if that clearly pays.
func (v Viewed) turned(t target.Target) Viewed {
	costs, axis := axisCosts(v.Func), 1
	if costs[2] < costs[1] {
		axis = 2
	}
	length, forced := v.Pipeline.Facts.Exact[axis], v.Pipeline.Forces(turnOption)
	short := length > 0 && length < int64(t.Lanes())
	if !forced && (costs[axis] >= costs[0] || 2*costs[axis] >= costs[0] && !short) || !v.Pipeline.Allows(turnOption) {
		return v
	}
	turned := v.turn(axis)
	if short && !forced {
		// Such rows pay only if they run on into each other.
		if turned = turned.flattened(t); turned.Merged == 0 {
			return v
		}
	}
	return turned
}

func (v Viewed) turn(axis int) Viewed {
	f := ir.Replace(v.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		turns := in.Op == ir.ThreadID && (in.Imm == 0 || in.Imm == int64(axis))
		if turns {
			r.Set(in.Result(), threadID(r, axis-int(in.Imm)))
		}
		return turns
	})
	view, facts := abi.View{Axis: axis}, v.Pipeline.Facts
	return v.with(turnOption, view, f, view.Size(facts.Size), view.Size(facts.Exact))
}

// steps are about how far a value moves from one thread to the next, along each axis. Clamps and wraps do not count.
type steps [3]float64

func (s steps) orMore(other steps) steps {
	return steps{max(s[0], other[0]), max(s[1], other[1]), max(s[2], other[2])}
}

func (s steps) times(factor float64) steps {
	for axis, step := range s {
		if step != 0 {
			s[axis] *= factor
		}
	}
	return s
}

// axisCosts weighs a kernel's accesses for lanes along each axis. One along which none is contiguous is of no use.
func axisCosts(f *ir.Func) (costs [3]float64) {
	const whole, shuffled, laneByLane = 1, 2, 8
	moves, contiguous := ir.ValueTable[steps](f), [3]bool{0: true}
	for in, runs := range analysis.Weighted(f.Body) {
		noteSteps(&moves, in)
		if !in.Op.IsAccess() || in.Root.Space != ir.Global {
			continue
		}
		for axis, step := range moves.Get(in.Args[0]) {
			switch elements := step / float64(in.AccessSize()); {
			case elements == 0:
			case elements <= 1:
				costs[axis], contiguous[axis] = costs[axis]+runs*whole, true
			case elements <= 4:
				costs[axis], contiguous[axis] = costs[axis]+runs*shuffled, true
			default:
				costs[axis] += runs * laneByLane
			}
		}
	}
	for axis := range costs {
		if !contiguous[axis] {
			costs[axis] = math.Inf(1)
		}
	}
	return costs
}

func noteSteps(moves *ir.Table[*ir.Value, steps], in *ir.Instr) {
	var s steps
	for _, a := range in.Args {
		s = s.orMore(moves.Get(a))
	}
	switch op := in.Op; {
	case op == ir.Loop, op == ir.Br:
		for i, v := range cmp.Or(in.Target, in).Results {
			moves.Set(v, moves.Get(v).orMore(moves.Get(in.Args[i])))
		}
		return
	case op.HasBody() || len(in.Results) != 1:
		return
	case op == ir.ThreadID:
		s[in.Imm] = 1
	case op == ir.Mul && in.Args[1].IsConst:
		s = s.times(math.Abs(float64(in.Args[1].Bits)))
	case op == ir.Select:
		s = moves.Get(in.Args[1]).orMore(moves.Get(in.Args[2]))
	case op == ir.Add, op == ir.Sub, op == ir.And, op == ir.ShrU, op == ir.SExt, op == ir.Wrap, op.Is(ir.Extreme | ir.Division):
	default:
		s = s.times(math.Inf(1))
	}
	moves.Set(in.Result(), s)
}
