package combine

// Finding accesses that lie side by side.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// An accessGroup is loads, or stores, that together cover some bytes without gaps. One access
// can stand for them: a load in the place of the first, or a store in the place of the last.
// A check that fails between two stores leaves what the launch wrote unspecified anyway.
type accessGroup struct {
	parts  []*ir.Instr // in program order
	at     []int64     // their offsets from the first
	lowest int64
}

func (g *accessGroup) last() *ir.Instr { return g.parts[len(g.parts)-1] }

// byteOf returns where in the group a part starts.
func (g *accessGroup) byteOf(part *ir.Instr) int64 {
	return g.at[slices.Index(g.parts, part)] - g.lowest
}

// groupFrom completes the group that a region's first instruction starts, from accesses that fit, or returns nil.
func groupFrom(f *analysis.Func, region []*ir.Instr, bytes int64, fits func(*ir.Instr) bool) *accessGroup {
	const maxDistance, maxOthers = 400, 48
	first, start, others := region[0], analysis.AffineOf(region[0].Args[0]), 0
	g, covered, filled, highest := &accessGroup{}, map[int64]bool{}, int64(0), int64(0)
	for _, in := range region[:min(len(region), maxDistance)] {
		switch {
		case in.Op == ir.Assume:
			continue // what makes it true has come before
		case first.Op == ir.Load && !in.Removable(), in.Op.IsTerminator(), in.Op.HasBody() && !f.SelfContained(in):
			return nil
		case in.Op == ir.If && ir.Contains(in.Body, ir.Br):
			return nil // what follows may run under another mask
		case !in.Op.IsAccess(), in.Root != first.Root && (first.Op == ir.Load || in.Root.Stable || in.Root.Space == ir.Private):
			continue
		}
		at, near := start.DistanceTo(analysis.AffineOf(in.Args[0]))
		size := in.AccessSize()
		// The order of loads from what never changes is free, so those of other groups may come in between.
		if elsewhere := !near || max(highest, at+size)-min(g.lowest, at) > bytes; first.Root.Stable && (elsewhere || !fits(in)) && others < maxOthers {
			others++
			continue
		} else if in.Root != first.Root || in.Op.IsAtomic() || !near || !fits(in) {
			return nil
		}
		for i := range size {
			if covered[at+i] {
				return nil
			}
			covered[at+i] = in.Op == first.Op
		}
		if in.Op != first.Op {
			continue // a load of what is yet to be stored
		}
		g.parts, g.at = append(g.parts, in), append(g.at, at)
		g.lowest, highest = min(g.lowest, at), max(highest, at+size)
		if filled += size; highest-g.lowest > bytes {
			return nil
		} else if filled == bytes {
			return g
		}
	}
	return nil
}
