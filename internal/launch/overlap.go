package launch

// What the memory that a launch writes has in common with the rest of its data.

import (
	"slices"
	"unsafe"

	"github.com/throng/throng/internal/linker"
)

func (o object) overlaps(other object) bool {
	start, otherStart := uintptr(o.data), uintptr(other.data)
	return start < otherStart+uintptr(other.size) && otherStart < start+uintptr(o.size) && o.size > 0 && other.size > 0
}

// touches reports whether o overlaps any object of a node.
func (b *binding) touches(n *linker.Node, o object) bool {
	return b.spans[n.Index].overlaps(o) && slices.ContainsFunc(b.objects[n.Index], o.overlaps)
}

// aliasing finds what else lies in the memory that the kernel writes.
func (b *binding) aliasing() linker.Aliasing {
	found := linker.Disjoint
	for _, written := range b.plan.Buffers {
		if written == nil || !written.Written() {
			continue
		}
		for _, other := range b.plan.Buffers {
			if other != nil && other != written && b.spans[written.Index].overlaps(b.spans[other.Index]) {
				found = linker.BuffersOverlap
			}
		}
		for _, p := range b.plan.Params {
			if p.Kind != linker.Scalar || p.Node == written || p.Header || b.spans[p.Node.Index].data == nil {
				continue
			}
			scalar := object{data: unsafe.Add(b.spans[p.Node.Index].data, p.Offset), size: p.Narrow.Size(p.Type)}
			if b.touches(written, scalar) {
				return linker.ScalarsOverlap
			}
		}
	}
	if b.plan.aliasing == linker.ScalarsOverlap {
		return linker.ScalarsOverlap // it has no such parameters left to look at, and serves any launch
	}
	return found
}

// staleCopy returns a packed variable that the kernel also writes into, by way
// of another node, so that its copy would go stale; or nil.
func (b *binding) staleCopy() *linker.Node {
	for _, packed := range b.plan.Buffers {
		if packed == nil || !packed.Packed || packed.Kind != linker.Pointee && packed.Kind != linker.Var {
			continue
		}
		for _, written := range b.plan.Buffers {
			if written != nil && written.Written() && slices.ContainsFunc(b.objects[packed.Index], func(o object) bool { return b.touches(written, o) }) {
				return packed
			}
		}
	}
	return nil
}
