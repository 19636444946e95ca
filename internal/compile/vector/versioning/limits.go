package versioning

// The length of a span, from all that limits it. This runs for every row, so it has to be short.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// wholeRow is the longest row of a group that runs as one span, or not at all.
const wholeRow = 32

// limits are those that apply under one fixed condition.
type limits struct {
	applies  *ir.Value
	naturals []bounds    // must stay at or above zero
	holds    []*ir.Value // must be true
	lengths  []*ir.Value
}

func (s *splitter) under(applies *ir.Value) *limits {
	i := slices.IndexFunc(s.limits, func(l *limits) bool { return l.applies == applies })
	if i < 0 {
		i, s.limits = len(s.limits), append(s.limits, &limits{applies: applies})
	}
	return s.limits[i]
}

// limit shortens the span to n threads.
func (s *splitter) limit(at place, n *ir.Value) {
	l := s.under(at.reached)
	l.lengths = append(l.lengths, n)
}

// require leaves no span unless a fixed condition holds.
func (s *splitter) require(at place, holds *ir.Value) {
	l := s.under(at.reached)
	l.holds = append(l.holds, holds)
}

// keepNatural ends the span before d can be negative. Of bounds that differ by a constant, only the lowest matters.
func (s *splitter) keepNatural(at place, d bounds) {
	l, lowest := s.under(at.reached), analysis.AffineOf(d.lo)
	for i, old := range l.naturals {
		if above, near := lowest.DistanceTo(analysis.AffineOf(old.lo)); near && old.stride == d.stride {
			if above > 0 {
				l.naturals[i] = d
			}
			return
		}
	}
	l.naturals = append(l.naturals, d)
}

// atStart returns the least that d is for the span's first thread.
func (s *splitter) atStart(d bounds) *ir.Value {
	return s.Op(ir.Add, d.lo, s.OpConst(ir.Mul, s.start, d.stride))
}

// fallsAfter returns for how many threads d stays at or above zero, if it starts so.
func (s *splitter) fallsAfter(d bounds) *ir.Value {
	if d.stride >= 0 {
		return s.Int(Endless)
	}
	if d.stride == -1 {
		return s.Op(ir.Sub, s.OpConst(ir.Add, d.lo, 1), s.start)
	}
	return s.OpConst(ir.Add, s.OpConst(ir.DivU, s.atStart(d), -d.stride), 1)
}

// lasts is fallsAfter for any start.
func (s *splitter) lasts(d bounds) *ir.Value {
	return s.Op(ir.Select, s.Op(ir.LeS, s.Int(0), s.atStart(d)), s.fallsAfter(d), s.Int(0))
}

// length emits the tests of all limits, and returns the span's length, which may be negative.
func (s *splitter) length() *ir.Value {
	s.Pos = nil
	length := s.Int(Endless)
	slices.SortStableFunc(s.limits, func(a, b *limits) int { return s.rowsLast(a.applies, b.applies) })
	for _, l := range s.limits {
		length = s.Block([]ir.Type{ir.I64}, func(done *ir.Instr) {
			s.If(s.Op(ir.Not, l.applies), func() { s.Br(done, length) })
			for _, holds := range l.holds {
				guard(s.Rewriter, holds)
			}
			for _, d := range l.naturals {
				if d.stride != -1 { // or else the length is negative with it
					guard(s.Rewriter, s.Op(ir.LeS, s.Int(0), s.atStart(d)))
				}
				l.lengths = append(l.lengths, s.fallsAfter(d))
			}
			shortest := length
			slices.SortStableFunc(l.lengths, s.rowsLast)
			for _, n := range l.lengths {
				switch row := s.f.Facts.Group[0]; {
				case n.Is(Endless):
				case s.f.Facts.Grouped() && row <= wholeRow:
					guard(s.Rewriter, s.Op(ir.LeS, s.Int(row), n))
				case shortest.Is(Endless):
					shortest = n
				default:
					shortest = s.Op(ir.MinS, shortest, n)
				}
			}
			s.Br(done, shortest)
		})[0]
	}
	return length
}
