// Package slab allocates the many small things that a compiler makes together and drops together.
// Fresh memory costs more than most passes do, since the system must map it and the collector
// trace it. So the memory of what has been dropped is used again.
package slab

import (
	"sync"
	"unsafe"
)

// A Pool has the chunks that no Slab is using.
type Pool[T any] struct{ chunks sync.Pool }

// chunkSize leaves room for the runtime's header in 4 KiB.
const chunkSize = 4096 - 8

type chunk[T any] struct {
	items []T
	next  *chunk[T]
}

// A Slab hands out pieces of a Pool's chunks. The zero Slab has none yet.
type Slab[T any] struct {
	pool   *Pool[T]
	chunks *chunk[T] // the latest first
	free   []T
}

// Take returns n zeros. Every call must name the same pool.
func (s *Slab[T]) Take(pool *Pool[T], n int) []T {
	if n > len(s.free) {
		length := chunkSize / int(unsafe.Sizeof(*new(T)))
		if n > length/2 {
			return make([]T, n)
		}
		c, _ := pool.chunks.Get().(*chunk[T])
		if c == nil {
			c = &chunk[T]{items: make([]T, length)}
		}
		c.next, s.chunks, s.free, s.pool = s.chunks, c, c.items, pool
	}
	piece := s.free[:n:n]
	s.free = s.free[n:]
	return piece
}

// New returns one zero.
func (s *Slab[T]) New(pool *Pool[T]) *T { return &s.Take(pool, 1)[0] }

// Clone returns a copy of a list, or nil if that is empty.
func (s *Slab[T]) Clone(pool *Pool[T], list []T) []T {
	if len(list) == 0 {
		return nil
	}
	piece := s.Take(pool, len(list))
	copy(piece, list)
	return piece
}

// Recycle takes back all that has been handed out.
func (s *Slab[T]) Recycle() {
	for s.chunks != nil {
		c := s.chunks
		clear(c.items[:len(c.items)-len(s.free)])
		s.chunks, s.free, c.next = c.next, nil, nil
		s.pool.chunks.Put(c)
	}
}
