package versioning

// What a span takes from memory, such as the length of a row of a [][]T, and what it expects of an image's accessors.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// loadEarly loads before the span an integer that all its threads would, once it is clear that the first gets that far.
func (s *splitter) loadEarly(load *ir.Instr, at place) {
	if s.fix(load.Result()) != nil || s.unsure || load.Result().Type != ir.I64 || !load.Root.Stable {
		return
	}
	if offset := s.fix(load.Args[0]); offset != nil {
		s.testFirstThread(s.under(at.reached))
		s.fixed[load.Result()] = s.Value(ir.Load, ir.I64, load.Attrs, offset)
	}
}

// testFirstThread gives up at once if some limits leave no span.
func (s *splitter) testFirstThread(l *limits) {
	for _, holds := range l.holds {
		guard(s.Rewriter, holds)
	}
	for _, d := range l.naturals {
		guard(s.Rewriter, s.Op(ir.LeS, s.Int(0), s.atStart(d)))
	}
	for _, n := range l.lengths {
		guard(s.Rewriter, s.Op(ir.LtS, s.Int(0), n))
	}
}

// minImage is the shortest row of a grid that is taken to have few rows at its borders.
const minImage = 256

// expectInside leaves no span where an if gives constants for a place outside an image, and reports whether it has.
// The general version then runs the top and bottom rows, and the others need no branches.
func (s *splitter) expectInside(branch *ir.Instr, at place) bool {
	c, br := branch.Args[0], branch.Body[0]
	pads := br.Op == ir.Br && len(br.Args) > 0 && !slices.ContainsFunc(br.Args, func(v *ir.Value) bool { return !v.IsConst })
	if !pads || at.inLoop != nil || s.f.Facts.Exact[0] < minImage || !s.Of(c).Varying || s.fix(c) == nil || !isRectangle(c) || !onlyLoads(br.Target) {
		return false
	}
	s.require(at, s.Op(ir.Not, s.fix(c)))
	return true
}

// isRectangle reports whether a condition is made of several comparisons that order integers.
func isRectangle(c *ir.Value) bool {
	const least, most = 2, 6
	found := 0
	for work := []*ir.Value{c}; len(work) > 0 && found+len(work) <= most; work = work[1:] {
		switch op := work[0].Op(); {
		case op == ir.Not, op == ir.And, op == ir.Or:
			work = append(work, work[0].Def.Args...)
		case !op.Is(ir.Ordering):
			return false
		default:
			found++
		}
	}
	return found >= least
}

// onlyLoads reports whether a block does little but read an element.
func onlyLoads(block *ir.Instr) bool {
	const most = 64
	return ir.Count(block.Body, most) < most && ir.Contains(block.Body, ir.Load) && !ir.Contains(block.Body, ir.Loop) && !hasEffect(block.Body)
}
