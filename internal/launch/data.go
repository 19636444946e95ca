package launch

// A launch's data: whose turn it is, what must be read before a stream's caller
// goes on, and where it lies on a device with memory of its own.

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/throng/throng/internal/driver"
	"github.com/throng/throng/internal/linker"
	"github.com/throng/throng/internal/memory"
)

// neverChanges reports whether no one can write a node.
func neverChanges(n *linker.Node) bool {
	return n.Kind == linker.Constant || n.Kind == linker.Captures || n.Kind == linker.Boxed || n.Kind == linker.Body ||
		n.Kind == linker.Elements && n.From.Type.Kind == reflect.String
}

// spansOf lists a node's objects. The next call overwrites the list.
func (b *binding) spansOf(n *linker.Node) []memory.Span {
	if objects := b.objects[n.Index]; len(objects) == 1 {
		return unsafe.Slice(&objects[0].Span, 1)
	}
	b.list = b.list[:0]
	for _, o := range b.objects[n.Index] {
		b.list = append(b.list, o.Span)
	}
	return b.list
}

// writesOf is spansOf for what the kernel may write of a node.
func (b *binding) writesOf(n *linker.Node) []memory.Span {
	if n.Kind == linker.Elements {
		return b.spansOf(n)
	}
	b.list = b.list[:0]
	for _, o := range b.objects[n.Index] {
		for _, e := range n.Writes {
			b.list = append(b.list, o.Part(e.Offset, e.Size))
		}
	}
	return b.list
}

// claimData fills in the claim. Launches share what is mapped, unless one of
// them has to work on a copy of it.
func (b *binding) claimData() error {
	copies := false
	b.presences = b.presences[:0]
	for _, n := range b.plan.data {
		spans := b.spansOf(n)
		presence, err := b.table.Presence(spans...)
		if err != nil {
			return fmt.Errorf("throng: %w", b.kernelError("uses %s, which %w", n.Name, err))
		}
		b.presences, copies = append(b.presences, presence), copies || presence == memory.Scattered
		b.claim.Add(false, spans...)
	}
	for i, n := range b.plan.data {
		if n.Written() && (copies || b.presences[i] == memory.Absent) {
			b.claim.Add(true, b.writesOf(n)...)
		}
	}
	for _, p := range b.plan.scalars {
		b.claim.Add(false, b.scalar(p))
	}
	return nil
}

// maxSnapshot is the most that a stream copies so as not to keep its caller waiting.
const maxSnapshot = 64 << 10

// detach reports whether the launch can be loaded now and run later, whatever
// its caller does meanwhile to data that no launch owns. If so it makes copies of that.
func (b *binding) detach() bool {
	for _, p := range b.plan.scalars {
		if b.claim.Fate(b.scalar(p)) != memory.Settled {
			return false
		}
	}
	var exposed []*linker.Node
	var size int64
	for i, n := range b.plan.data {
		if b.engine.info.Strict && b.presences[i] != memory.Absent && b.claim.Fate(b.spans[n.Index]) != memory.Settled {
			return false // checkPushed reads the host's copy
		}
		if b.presences[i] == memory.Present || neverChanges(n) || b.spans[n.Index].Size == 0 {
			continue
		}
		switch fate := b.claim.Fate(b.spans[n.Index]); {
		case fate == memory.Owned && !n.Packed, fate == memory.Settled && n.Packed:
		case fate == memory.Settled && !n.Many && b.plan.compared == nil:
			exposed, size = append(exposed, n), size+b.spans[n.Index].Size
		default:
			return false
		}
	}
	if size > maxSnapshot {
		return false
	}
	for _, n := range exposed {
		// Words keep the alignment.
		o := &b.objects[n.Index][0]
		skew := int64(uintptr(o.Data) % 8)
		snapshot := memory.Span{Data: unsafe.Pointer(&make([]int64, (skew+o.Size+7)/8)[0])}.Part(skew, o.Size)
		copy(snapshot.Bytes(), o.Bytes())
		o.Span = snapshot
	}
	return true
}

// virtualShift puts a block's number above the offsets in it.
const virtualShift = 44

// arrange plans the place of every buffer on an accelerator, and gives objects their offsets there.
func (b *binding) arrange() error {
	b.pieces = b.pieces[:0]
	root := 0
	add := func(n *linker.Node, packed bool) {
		if b.pieces = append(b.pieces, -1); packed {
			b.pieces[root] = b.stage.Add(root, b.packedSpan(n), true)
		}
		for i := 0; i < len(b.objects[n.Index]) && !packed; i++ {
			if piece := b.stage.Add(root, b.objects[n.Index][i].Span, n.Kind == linker.Constant); i == 0 {
				b.pieces[root] = piece
			}
		}
		root++
	}
	for _, n := range b.plan.data {
		if add(n, isPacked(n)); n.Written() {
			for _, s := range b.writesOf(n) {
				b.stage.Written(s)
			}
		}
	}
	for _, n := range b.plan.compared {
		add(n, false)
	}
	if err := b.stage.Plan(b.engine.space, b.table, b.engine.accelerator.MaxBlocks()); err != nil {
		return err
	}
	b.places = b.places[:0]
	for i, n := range b.plan.data {
		b.places = append(b.places, b.locate(n, b.pieces[i], isPacked(n)))
	}
	// Rows are no longer as far apart as on the host, so compare all pointers by their places here.
	for i, n := range b.plan.compared {
		at := b.locate(n, b.pieces[len(b.plan.data)+i], false)
		for k, p := range b.plan.Params {
			if p.Kind == linker.Address && p.Node == n && at.block >= 0 {
				b.Params[k] = int64(at.block+1)<<virtualShift + at.offset
			}
		}
	}
	return nil
}

// A place is where a node starts in a stage. The block is -1 if it has no bytes.
type place struct {
	block  int
	offset int64
}

// locate returns a node's place, given the number of its first span in the stage.
func (b *binding) locate(n *linker.Node, first int, packed bool) place {
	at := place{block: -1}
	if first >= 0 && (packed || !n.Many) {
		at.block, at.offset = b.stage.Place(first)
		return at
	}
	for i := range b.objects[n.Index] {
		block, offset := b.stage.Place(first + i)
		if at.block = max(at.block, block); !isPacked(n) {
			b.objects[n.Index][i].offset = max(offset, 0)
		}
	}
	return at
}

// upload puts the launch's data on an accelerator.
func (b *binding) upload() error {
	if err := b.stage.Upload(); err != nil {
		return err
	}
	for root, n := range b.plan.Buffers {
		if n == nil {
			continue
		}
		if at := b.places[slices.Index(b.plan.data, n)]; at.block >= 0 {
			b.Buffers[root].Address = driver.Address{Block: b.stage.Block(at.block), Offset: at.offset}
		}
	}
	return nil
}
