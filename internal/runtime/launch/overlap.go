package launch

// What the memory that a launch writes has in common with the rest of its data.

import (
	"slices"

	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/runtime/memory"
)

// touches reports whether a span overlaps any object of a node.
func (b *binding) touches(n *linker.Node, s memory.Span) bool {
	return b.span(n).Overlaps(s) && (!n.Many || b.rowsOf(n).Touches(s))
}

// overlap reports whether any objects of two nodes do.
func (b *binding) overlap(n, other *linker.Node) bool {
	return b.span(n).Overlaps(b.span(other)) && b.overlapExactly(n, other)
}

// overlapExactly is overlap for nodes whose spans do.
func (b *binding) overlapExactly(n, other *linker.Node) bool {
	switch {
	case !other.Many:
		return b.touches(n, b.span(other))
	case !n.Many:
		return b.touches(other, b.span(n))
	}
	return b.rowsOf(n).Overlaps(b.rowsOf(other).Rows)
}

// aliasing finds what else lies in the memory that the kernel writes. A scalar
// in mapped memory counts too, since the host's copy of it may be out of date.
func (b *binding) aliasing() linker.Aliasing {
	if b.plan.aliasing == linker.ScalarsOverlap {
		return linker.ScalarsOverlap // it has no such parameters left to look at, and serves any launch
	}
	for i := 0; i < len(b.plan.scalars) && !b.table.IsEmpty(); i++ {
		if presence, _ := b.table.Presence(b.scalar(b.plan.scalars[i])); presence != memory.Absent {
			return linker.ScalarsOverlap
		}
	}
	found := linker.Disjoint
	for _, written := range b.plan.written {
		for _, other := range b.plan.data {
			if other != written && b.overlap(written, other) {
				found = linker.BuffersOverlap
			}
		}
		for _, p := range b.plan.scalars {
			if p.node != written.Index && b.touches(written, b.scalar(p)) {
				return linker.ScalarsOverlap
			}
		}
	}
	return found
}

// goesStale reports whether a packed variable is also written, by way of another node.
func (b *binding) goesStale(packed *linker.Node) bool {
	if packed.Kind != linker.Pointee && packed.Kind != linker.Var || !slices.Contains(b.plan.data, packed) {
		return false
	}
	return slices.ContainsFunc(b.plan.written, func(written *linker.Node) bool { return b.overlap(written, packed) })
}
