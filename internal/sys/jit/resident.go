package jit

// Each of the scheduler's processors keeps one small stack for good. Most code needs
// no more, and taking it costs less than a pool does.

import (
	"sync/atomic"
	_ "unsafe" // for linkname
)

// residents are by processor. Only a goroutine that is pinned to one uses its entry.
var residents [256]*stack

// A saveArea is at the top of a stack.
type saveArea struct {
	_ [2]uintptr // the thunk's
	// busy is set by takeResident, and cleared by call once the code has returned.
	busy uint32
	_    [44]byte
}

// takeResident returns the top of the stack of the processor that the caller is pinned to, or 0 if that will not do.
//
//go:norace
func (c *stackClass) takeResident(p int) uintptr {
	if c.size != smallest || uint(p) >= uint(len(residents)) {
		return 0
	}
	s := residents[p]
	if s == nil || atomic.LoadUint32(&s.saved.busy) != 0 {
		return 0
	}
	s.saved.busy = 1
	return s.top
}

// settle makes an idle stack the resident of this processor, if that has none, or else puts it in the pool.
//
//go:norace
func (c *stackClass) settle(s *stack) {
	if p := procPin(); c.size == smallest && p < len(residents) && residents[p] == nil {
		residents[p], s = s, nil
	}
	if procUnpin(); s != nil {
		c.put(s)
	}
}

// The runtime keeps these two symbols stable: go.dev/issue/67401.
//
//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()
