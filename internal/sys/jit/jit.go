// Package jit runs machine code that the program has made, without cgo.
//
// The code takes one argument, in DI on amd64 and in R0 on arm64, and has no
// result. It has a stack of its own, and SP is a multiple of 64 just before the
// call. It may clobber every other register, but for R18, R28 and R29 on arm64.
//
// To the runtime a call is a system call, so the collector, the profiler and
// other goroutines carry on however long it takes. Check tests that calls work.
package jit

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"
)

// ErrForbidden is in the error of Load where no code can be made executable.
var ErrForbidden = errors.New("the system forbids executable memory")

var errUnsupported = fmt.Errorf("machine code cannot be run on %s/%s", runtime.GOOS, runtime.GOARCH)

// A Code is a loaded image. It is unmapped once it is unreachable, which it is not during a call.
type Code struct {
	start  uintptr
	entry  uintptr
	thunk  uintptr
	stacks *stackClass
}

// Load copies an image, which is position-independent code and its constants, to
// a page boundary. The code starts at offset entry and needs stack bytes of stack.
func Load(image []byte, entry int, stack int64) (*Code, error) {
	switch {
	case thunk == nil:
		return nil, errUnsupported
	case entry < 0 || entry >= len(image):
		return nil, fmt.Errorf("the entry point %d is outside an image of %d bytes", entry, len(image))
	case stack < 0 || stack > MaxStack:
		return nil, fmt.Errorf("the code needs %d bytes of stack, and the limit is %d", stack, MaxStack)
	}
	stacks := classOf(stack)
	if err := stacks.prepare(); err != nil {
		return nil, err
	}
	thunkAt := (len(image) + 15) &^ 15
	memory, err := mapMemory(thunkAt + len(thunk))
	if err != nil {
		return nil, fmt.Errorf("cannot map memory for code: %w", err)
	}
	copy(memory, image)
	copy(memory[thunkAt:], thunk)
	if err := makeExecutable(memory); err != nil {
		unmap(memory)
		return nil, err
	}
	c := &Code{start: address(memory), entry: address(memory[entry:]), thunk: address(memory[thunkAt:]), stacks: stacks}
	runtime.AddCleanup(c, unmap, memory)
	return c, nil
}

func address(memory []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(memory))) }

// Address returns where the image is.
func (c *Code) Address() uintptr { return c.start }

// Call runs the code. Any number of goroutines may do so at once.
func (c *Code) Call(argument unsafe.Pointer) {
	top := c.stacks.takeResident(procPin())
	if procUnpin(); top != 0 {
		callAsSyscall(c.thunk, argument, top, c.entry)
	} else {
		s := c.stacks.get()
		callAsSyscall(c.thunk, argument, s.top, c.entry)
		c.stacks.settle(s)
	}
	runtime.KeepAlive(c)
	runtime.KeepAlive(argument)
}

// CallBriefly is a cheaper Call, for code that is sure to end within microseconds.
// It keeps its processor, so the collector may have to wait for it, and a
// fault in it ends the program without a traceback.
func (c *Code) CallBriefly(argument unsafe.Pointer) {
	top := c.stacks.takeResident(procPin())
	if top != 0 {
		call(c.thunk, argument, top, c.entry)
	}
	if procUnpin(); top == 0 {
		c.Call(argument)
	}
	runtime.KeepAlive(c)
	runtime.KeepAlive(argument)
}

// The goroutine's stack must not grow, nor the race detector run, between its three calls.
//
//go:nosplit
//go:norace
func callAsSyscall(thunk uintptr, argument unsafe.Pointer, stack, entry uintptr) {
	entersyscall()
	call(thunk, argument, stack, entry)
	exitsyscall()
}

// The runtime keeps these two symbols stable: go.dev/issue/67401.
//
//go:linkname entersyscall runtime.entersyscall
func entersyscall()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

// Check reports whether code can be loaded, and is called as the package says.
// Only success is remembered, since a shortage may pass.
func Check() error {
	checked.Lock()
	defer checked.Unlock()
	if checked.passed {
		return nil
	}
	c, err := Load(storeSP, 0, 0)
	if err != nil {
		return err
	}
	s, sp := c.stacks.get(), new(uintptr)
	defer c.stacks.put(s)
	callAsSyscall(c.thunk, unsafe.Pointer(sp), s.top, c.entry)
	runtime.KeepAlive(c)
	if *sp != s.top {
		return errors.New("this Go toolchain calls assembly in a way that throng does not know; update throng")
	}
	checked.passed = true
	return nil
}

var checked struct {
	sync.Mutex
	passed bool
}
