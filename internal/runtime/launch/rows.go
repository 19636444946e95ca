package launch

// The memory of nodes that have Many objects. Their spans may have anything in
// the gaps, so those only serve to rule overlaps out.

import (
	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/runtime/memory"
)

// rows is what a table says about the objects of a node.
type rows struct {
	memory.Rows
	table    *memory.Table // nil until they are looked up
	presence memory.Presence
	err      error
}

func (r *rows) forget() {
	r.table = nil
	r.Reset()
}

// rowsOf looks up a node that has Many, once for each table.
func (b *binding) rowsOf(n *linker.Node) *rows {
	r := &b.rows[n.Index]
	if r.table != b.table {
		headers := uintptr(b.span(n.From.Node).Data) + uintptr(n.From.Offset)
		r.table = b.table
		r.presence, r.err = b.engine.space.LookUp(&r.Rows, b.table, headers, b.spansOf(n))
	}
	return r
}

// region returns the bytes of a node's objects.
func (b *binding) region(n *linker.Node) memory.Region {
	if n.Many {
		return b.rowsOf(n).Region
	}
	return b.span(n).Region()
}

func (b *binding) presence(n *linker.Node) (memory.Presence, error) {
	if n.Many {
		r := b.rowsOf(n)
		return r.presence, r.err
	}
	return b.table.Presence(b.span(n))
}
