package jit

// The stacks that code runs on. All code of a size class shares them.

import (
	"fmt"
	"math/bits"
	"runtime"
	"unsafe"
)

const (
	// MaxStack is the most stack that code can ask for.
	MaxStack = 1<<maxClass - reserve

	smallest, maxClass = 64 << 10, 30
	// guardSize is a whole number of pages on every system.
	guardSize = 64 << 10
	// reserve holds what the thunk saves, and the frame of a signal whose handler, not being Go's, lacks SA_ONSTACK.
	reserve = 48 << 10
)

// A stack is unmapped once it is unreachable. Pages that code never touches take no memory.
type stack struct {
	top    uintptr
	saved  *saveArea // which is there
	memory []byte
}

type stackClass struct {
	size int
	idle stackPool
}

var classes = func() (all *[maxClass + 1]stackClass) {
	all = new([maxClass + 1]stackClass)
	for i := range all {
		all[i].size = 1 << i
	}
	return all
}()

func classOf(size int64) *stackClass { return &classes[bits.Len64(uint64(size+reserve-1))] }

// prepare sees to an idle stack, so that a shortage is an error of Load.
func (c *stackClass) prepare() (err error) {
	s := c.idle.get()
	if s == nil {
		if s, err = newStack(c.size); err != nil {
			return err
		}
	}
	c.put(s)
	return nil
}

// get panics if memory has run out, which is as fatal here as in the rest of a Go program.
func (c *stackClass) get() *stack {
	if s := c.idle.get(); s != nil {
		return s
	}
	s, err := newStack(c.size)
	if err != nil {
		panic(err)
	}
	return s
}

func (c *stackClass) put(s *stack) { c.idle.put(s) }

func newStack(size int) (*stack, error) {
	memory, err := mapMemory(guardSize + size)
	if err == nil {
		if err = makeGuard(memory[:guardSize]); err != nil {
			unmap(memory)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot map a stack of %d bytes: %w", size, err)
	}
	top := memory[len(memory)-int(unsafe.Sizeof(saveArea{})):]
	s := &stack{top: address(top), saved: (*saveArea)(unsafe.Pointer(&top[0])), memory: memory}
	runtime.AddCleanup(s, unmap, memory)
	return s, nil
}
