package launch

// The memory of nodes that have Many objects. Their spans may have anything in
// the gaps, so those only serve to rule overlaps out.

import (
	"unsafe"

	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/runtime/memory"
)

// rows is what is known about the objects of a node.
type rows struct {
	*memory.Rows                // nil until it is asked for
	headers      memory.Headers // zero unless it is a leaf
	strings      []string       // a copy of those, if they lie apart or may change before the launch ends
	slices       [][]byte       // likewise

	table    *memory.Table // nil until they are looked up
	presence memory.Presence
	offsets  []int64
	err      error
}

func (r *rows) forget() {
	if r.Rows != nil {
		r.Release()
		clear(r.strings)
		clear(r.slices)
		*r = rows{strings: r.strings[:0], slices: r.slices[:0]}
	}
}

// isLeaf reports whether the objects are not listed, since Rows has packed what points to them.
func (r *rows) isLeaf() bool { return r.headers.Data != nil }

// copyHeaders replaces the headers with a copy of all those in some objects.
func (r *rows) copyHeaders(parents ...object) {
	if r.headers.Slices {
		r.slices = appendHeaders(r.slices, parents, &r.headers)
	} else {
		r.strings = appendHeaders(r.strings, parents, &r.headers)
	}
}

func appendHeaders[H string | []byte](to []H, parents []object, h *memory.Headers) []H {
	for _, o := range parents {
		if o.Size > 0 {
			to = append(to, unsafe.Slice((*H)(o.Data), uintptr(o.Size)/unsafe.Sizeof(to[0]))...)
		}
	}
	if len(to) > 0 {
		h.Data, h.Count = unsafe.Pointer(&to[0]), len(to)
	}
	return to
}

// rowsOf is for a node that has Many.
func (b *binding) rowsOf(n *linker.Node) *rows {
	r := &b.rows[n.Index]
	if r.Rows == nil {
		origin := uintptr(b.span(n.From.Node).Data) + uintptr(n.From.Offset)
		r.Rows = b.engine.space.Rows(origin, memory.HeadersOf(b.spansOf(n)))
	}
	return r
}

// allObjects is objects, even for a node whose objects are not listed.
func (b *binding) allObjects(n *linker.Node) []object {
	if !n.Many || !b.rows[n.Index].isLeaf() {
		return b.objects(n)
	}
	h := b.rows[n.Index].headers
	objects := make([]object, h.Count)
	for i := range objects {
		row := h.Row(i)
		objects[i] = object{row, int64(uintptr(row.Data) - uintptr(b.span(n).Data))}
	}
	return objects
}

// region returns the bytes of a node's objects.
func (b *binding) region(n *linker.Node) memory.Region {
	if n.Many {
		return b.rowsOf(n).Region()
	}
	return b.span(n).Region()
}

// presence looks a node that has Many up once for each table.
func (b *binding) presence(n *linker.Node) (memory.Presence, error) {
	if !n.Many {
		return b.table.Presence(b.span(n))
	}
	r := b.rowsOf(n)
	if r.table != b.table {
		r.table = b.table
		r.presence, r.offsets, r.err = b.engine.space.LookUp(r.Rows, b.table)
	}
	return r.presence, r.err
}
