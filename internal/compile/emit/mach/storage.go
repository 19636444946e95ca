package mach

// A function's memory, which the next function has once this one is written.

import (
	"slices"
	"sync"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/ir/slab"
)

var (
	functions    = sync.Pool{New: func() any { return new(function) }}
	sourceTables ir.TablePool[*ir.Value, *source]
	sourceChunks slab.Pool[source]
	blockChunks  slab.Pool[block]
	fileChunks   slab.Pool[registerFile]
)

type storage struct {
	sourceSlab slab.Slab[source]
	blockSlab  slab.Slab[block]
	fileSlab   slab.Slab[registerFile]
	borrowed   []func() // recycle the slabs of Rooms
}

func newFunction(name string, values int) *function {
	f := functions.Get().(*function)
	f.name, f.values = name, append(slices.Grow(f.values, values), value{})
	return f
}

func (f *function) recycle() {
	f.sourceSlab.Recycle()
	f.blockSlab.Recycle()
	f.fileSlab.Recycle()
	for _, recycle := range f.borrowed {
		recycle()
	}
	*f = function{values: f.values[:0]}
	functions.Put(f)
}

func (f *function) newFile() *registerFile { return f.fileSlab.New(&fileChunks) }

// Rooms give a Machine memory that lasts until the function that it is selecting has been written.
type Rooms[T any] struct {
	slab  slab.Slab[T]
	owner *Selection
}

// New returns a zero.
func (r *Rooms[T]) New(s *Selection, pool *slab.Pool[T]) *T {
	if r.owner != s {
		r.owner, s.f.borrowed = s, append(s.f.borrowed, r.slab.Recycle)
	}
	return r.slab.New(pool)
}
