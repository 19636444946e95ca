package versioning

// Comparisons and clamps that keep their outcome for a span.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// settle makes an operation on x simple for the span, if it can.
func (s *splitter) settle(in *ir.Instr, at place) {
	switch op := in.Op; {
	case op == ir.Select:
		s.settleSelect(in, at)
	case len(in.Args) != 2 || !in.Args[0].Type.IsInt():
	case op.Is(ir.IntCompare) && !op.Is(ir.Unsigned) && !s.steers[in.Result()], op == ir.MinS, op == ir.MaxS:
		s.settleOrder(in, at)
	case op.Is(ir.Division), op == ir.ShrU, op == ir.And:
		s.settleQuotient(in, at)
	}
}

// settleOrder deals with comparisons of something that moves with x against something fixed.
func (s *splitter) settleOrder(in *ir.Instr, at place) {
	x, y := in.Args[0], in.Args[1]
	// A value that a loop sweeps past the threads, as j in j < i, meets them all.
	d, ok := s.difference(x, y, gapOf(in.Op), at)
	if !ok || d.stride == 0 || s.fix(x) == nil && s.fix(y) == nil || s.splitsEveryGroup(d) {
		return
	}
	below := s.shifted(s.scaled(d, -1), -1) // at or above zero when d is not
	switch in.Op {
	case ir.MinS, ir.MaxS:
		moving := x
		if s.fix(x) != nil {
			moving = y
		}
		if s.isCap(in, d.stride) {
			moving = y
		}
		if (in.Op == ir.MinS) != (moving == x) {
			d = s.scaled(d, -1)
		}
		s.keepNatural(at, d)
		s.same[in.Result()] = moving
	case ir.Eq, ir.Ne:
		s.limit(at, s.Op(ir.MaxS, s.lasts(s.shifted(d, -1)), s.lasts(below)))
		s.fixed[in.Result()] = s.Bool(in.Op == ir.Ne)
	default:
		holds := s.lasts(d)
		s.limit(at, s.Op(ir.MaxS, holds, s.lasts(below)))
		s.fixed[in.Result()] = s.Op(ir.LtS, s.Int(0), holds)
	}
}

// isCap reports whether a minimum is of a few and of what is left of a row or a slice, as in copy(pixel[:3], rgb[3*i:]).
// It is the few for all but the last threads. The stride is that of the few less the other.
func (s *splitter) isCap(in *ir.Instr, stride int64) bool {
	const few = 64
	return in.Op == ir.MinS && in.Args[1].IsConst && in.Args[1].Bits <= few && stride > 0 && (s.f.Facts.Exact[0] == 0 || s.f.Facts.Exact[0]*stride > 2*in.Args[1].Bits)
}

// settleSelect expects a clamp that is written with if to choose the side that moves with x.
func (s *splitter) settleSelect(in *ir.Instr, at place) {
	c := s.fix(in.Args[0])
	if c == nil || s.Of(in.Args[0]).Uniform() || !in.Result().Type.IsInt() {
		return
	}
	x, okX := s.boundsOf(in.Args[1], at)
	y, okY := s.boundsOf(in.Args[2], at)
	if !okX || !okY || x.stride == 0 && y.stride == 0 {
		return
	}
	// Of a reflected index and a plain one, expect the plain one.
	chosen := in.Args[2]
	if x.stride != 0 && (y.stride == 0 || x.stride > y.stride) {
		chosen, c = in.Args[1], s.Op(ir.Not, c)
	} else if x.stride == y.stride {
		return
	}
	s.require(at, s.Op(ir.Not, c))
	s.same[in.Result()] = chosen
}

// splitsEveryGroup reports whether a difference is that of a thread's place in a group, whose rows are too short for several spans.
func (s *splitter) splitsEveryGroup(d bounds) bool {
	row := s.f.Facts.Group[0]
	return row > 0 && row <= wholeRow && slices.ContainsFunc(analysis.AffineOf(d.lo).Terms, func(t analysis.Term) bool {
		return t.Value.Op() == ir.GroupID && t.Value.Def.Imm == 0 && t.Scale == -d.stride*row
	})
}
