package ir

// Using memory again. Each pass makes a copy of a function, and tables about it.

import (
	"sync"

	"github.com/throng/throng/internal/ir/slab"
)

var (
	instrChunks  slab.Pool[Instr]
	valueChunks  slab.Pool[Value]
	listChunks   slab.Pool[*Value]
	regionChunks slab.Pool[*Instr]
)

// A storage has all of a built function but its constants, which another function may be using too.
type storage struct {
	instrs  slab.Slab[Instr]
	values  slab.Slab[Value]
	lists   slab.Slab[*Value]
	regions slab.Slab[*Instr]
}

// Recycle ends a function, and gives its memory to those that are built next.
// Nothing may refer to its instructions or values any more.
func (f *Func) Recycle() {
	s := &f.storage
	s.instrs.Recycle()
	s.values.Recycle()
	s.lists.Recycle()
	s.regions.Recycle()
	*f = Func{}
}

// A TablePool lends tables. One that has been used is quicker to empty than a new one is to make.
type TablePool[K Node, V any] struct{ pool sync.Pool }

// Get returns an empty table.
func (p *TablePool[K, V]) Get() *Table[K, V] {
	if t, ok := p.pool.Get().(*Table[K, V]); ok {
		return t
	}
	return &Table[K, V]{}
}

// Put takes back one that Get has returned.
func (p *TablePool[K, V]) Put(t *Table[K, V]) {
	clear(t.entries)
	t.entries, t.other = t.entries[:0], nil
	p.pool.Put(t)
}
