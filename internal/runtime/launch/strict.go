package launch

// The mistakes that a strict device finds, in the program's own names.

import (
	"fmt"
	"slices"

	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/ir"
)

// checkPushed fails if the launch uses mapped data that the host has changed since it last travelled.
func (b *binding) checkPushed() error {
	for _, n := range b.plan.data {
		for i, o := range b.objects(n) {
			if offset := b.table.Unpushed(o.Span); offset >= 0 {
				name := b.spellObject(n, i)
				return fmt.Errorf("throng: %w", b.kernelError(
					"uses %s, which is mapped, but the host has written %s and not pushed it; call Push after writing, and before the launch", name, n.Spell(name, offset)))
			}
		}
	}
	return nil
}

// spellObject returns the Go expression for one of a node's objects.
func (b *binding) spellObject(n *linker.Node, object int) string {
	for _, ref := range b.references {
		if parent := ref.edge.Node; ref.held.Node == n && ref.child == object {
			return parent.Spell(b.spellObject(parent, ref.parent), ref.offset)
		}
	}
	return n.Name
}

// spellElement returns the Go expression for what lies at an offset of a root.
func (b *binding) spellElement(root *ir.Root, offset int64) string {
	if v, ok := b.plan.Shared[root]; ok {
		if path := v.Type.At(offset).Path; path != "" {
			return v.Name + path
		}
		return "*" + v.Name
	}
	n := b.plan.Buffers[slices.Index(b.plan.Func.Roots, root)]
	if n == nil {
		return "shared memory"
	}
	for i, o := range b.objects(n) {
		if offset >= o.offset && offset < o.offset+o.Size {
			return n.Spell(b.spellObject(n, i), offset-o.offset)
		}
	}
	return n.Name
}

func (b *binding) describeRace(f *backend.Failure) string {
	own, rival := f.Check, f.Race.Rival
	element := b.spellElement(own.Root, f.Race.Offsets[0])
	if alias := b.spellElement(rival.Root, f.Race.Offsets[1]); alias != element {
		element += ", which is also " + alias
	}
	together := b.Group[0] > 0
	for axis, size := range b.Group {
		together = together && f.Thread[axis]/size == f.Race.Thread[axis]/size
	}
	remedy := "write to another slice, use two launches, or make both accesses atomic"
	switch {
	case own.Op == ir.Store && rival.Op == ir.Store:
		remedy = "give each thread an element of its own, or store atomically, even if they store the same value"
	case together:
		remedy = "put a Barrier between them, or make both accesses atomic"
	}
	return fmt.Sprintf("data race on %s: %s, and %s; %s", element, describeAccess(own, f.Thread), describeAccess(rival, f.Race.Thread), remedy)
}

func describeAccess(in *ir.Instr, thread [3]int) string {
	verb := "reads it"
	if in.Op.IsWrite() {
		verb = "writes it"
	}
	if in.Op.IsAtomic() {
		verb += " atomically"
	}
	return fmt.Sprintf("thread (%d, %d, %d) %s at %s", thread[0], thread[1], thread[2], verb, linker.Position(linker.UserLine(in)))
}
