//go:build race

package jit

import (
	"runtime"
	"sync"
)

// A stackPool keeps a stack for each processor. Under the race detector a sync.Pool
// drops a quarter of what it gets, and mappings would run out before a collection came.
type stackPool struct {
	mu   sync.Mutex
	idle []*stack
}

func (p *stackPool) get() (s *stack) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if n := len(p.idle) - 1; n >= 0 {
		s, p.idle[n], p.idle = p.idle[n], nil, p.idle[:n]
	}
	return s
}

func (p *stackPool) put(s *stack) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) <= runtime.GOMAXPROCS(0) {
		p.idle = append(p.idle, s)
	}
}
