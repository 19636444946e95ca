package launch

// Packing: a kernel that loads pointers from a node is given a copy of it, in
// which they are tags and offsets.

import (
	"encoding/binary"
	"reflect"
	"unsafe"

	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/ir/layout"
	"github.com/throng/throng/internal/runtime/memory"
)

func isPacked(n *linker.Node) bool { return n.Packed && n.Kind != linker.Constant }

// leafOf returns the rows that have a node's copy ready, or nil.
func (b *binding) leafOf(n *linker.Node) *rows {
	if len(n.Edges) == 1 && n.Edges[0].Spread && len(n.Edges[0].Cases) == 1 {
		if to := n.Edges[0].Cases[0].Node; to != nil && b.rows[to.Index].isLeaf() {
			return &b.rows[to.Index]
		}
	}
	return nil
}

// placePacked makes room for the copies, and gives objects their offsets there.
func (b *binding) placePacked() {
	b.packed = resized(b.packed, len(b.extents))
	for _, n := range b.plan.packed {
		var size int64
		objects := b.objects(n)
		for i, o := range objects {
			objects[i].offset, size = size, size+(o.Size+7)&^7
		}
		if r := b.leafOf(n); r != nil {
			b.packed[n.Index] = r.Packed()
		} else {
			b.packed[n.Index] = make([]byte, size+layout.Word)
		}
	}
}

// pack fills the copies in.
func (b *binding) pack() {
	for _, n := range b.plan.packed {
		if n.Kind != linker.Captures && b.leafOf(n) == nil {
			for _, o := range b.objects(n) {
				copy(b.packed[n.Index][o.offset:], o.Bytes())
			}
		}
	}
	for _, ref := range b.references {
		from := ref.edge.Node
		words := b.packed[from.Index][b.objects(from)[ref.parent].offset+ref.offset:]
		var pointer int64
		if to := ref.held.Node; ref.child >= 0 {
			pointer = to.Tag() + b.objects(to)[ref.child].offset
		} else if ref.edge.Type.Kind == reflect.Func {
			pointer = ref.held.Tag
		}
		switch ref.edge.Type.Kind {
		case reflect.Interface:
			binary.LittleEndian.PutUint64(words, uint64(ref.held.Tag))
			words = words[layout.Word:]
		case reflect.Slice:
			copy(words[2*layout.Word:][:layout.Word], words[layout.Word:]) // only the length travels
		}
		binary.LittleEndian.PutUint64(words, uint64(pointer))
	}
}

func (b *binding) packedSpan(n *linker.Node) memory.Span {
	return memory.Span{Data: unsafe.Pointer(&b.packed[n.Index][0]), Size: int64(len(b.packed[n.Index]))}
}
