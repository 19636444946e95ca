package launch

// What the memory that a launch writes has in common with the rest of its data.

import (
	"slices"

	"github.com/throng/throng/internal/linker"
	"github.com/throng/throng/internal/memory"
)

// touches reports whether a span overlaps any object of a node.
func (b *binding) touches(n *linker.Node, s memory.Span) bool {
	return b.spans[n.Index].Overlaps(s) && slices.ContainsFunc(b.objects[n.Index], func(o object) bool { return o.Overlaps(s) })
}

// aliasing finds what else lies in the memory that the kernel writes. A scalar
// in mapped memory counts too, since the host's copy of it may be out of date.
func (b *binding) aliasing() linker.Aliasing {
	if b.plan.aliasing == linker.ScalarsOverlap {
		return linker.ScalarsOverlap // it has no such parameters left to look at, and serves any launch
	}
	for _, p := range b.plan.scalars {
		if presence, _ := b.table.Presence(b.scalar(p)); presence != memory.Absent {
			return linker.ScalarsOverlap
		}
	}
	found := linker.Disjoint
	for _, written := range b.plan.data {
		if !written.Written() {
			continue
		}
		for _, other := range b.plan.data {
			if other != written && b.spans[written.Index].Overlaps(b.spans[other.Index]) {
				found = linker.BuffersOverlap
			}
		}
		for _, p := range b.plan.scalars {
			if p.Node != written && b.touches(written, b.scalar(p)) {
				return linker.ScalarsOverlap
			}
		}
	}
	return found
}

// staleCopy returns a packed variable that the kernel also writes into, by way
// of another node, so that its copy would go stale; or nil.
func (b *binding) staleCopy() *linker.Node {
	for _, packed := range b.plan.data {
		if !packed.Packed || packed.Kind != linker.Pointee && packed.Kind != linker.Var {
			continue
		}
		for _, written := range b.plan.data {
			if written.Written() && slices.ContainsFunc(b.objects[packed.Index], func(o object) bool { return b.touches(written, o.Span) }) {
				return packed
			}
		}
	}
	return nil
}
