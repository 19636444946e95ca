//go:build !race

package jit

import "sync"

// A stackPool lets go of stacks that stay idle for two collections.
type stackPool struct{ pool sync.Pool }

func (p *stackPool) get() *stack {
	s, _ := p.pool.Get().(*stack)
	return s
}

func (p *stackPool) put(s *stack) { p.pool.Put(s) }
