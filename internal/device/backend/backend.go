// Package backend is what the runtime asks of a device that runs compiled kernels.
package backend

import (
	"context"
	"unsafe"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/device/trace"
	"github.com/throng/throng/internal/ir"
)

// A Device compiles kernels. It and its programs are safe for concurrent use.
type Device interface {
	// Compile compiles a linked kernel, for launches that keep to facts.
	Compile(kernel *ir.Func, facts analysis.Facts) (Program, error)
	// Compiles counts the runs of the device's compiler.
	Compiles() int64
	Close() error
}

// A Specialiser is a Device that may compile a hot kernel again, for facts that hold the very values of its launches.
type Specialiser interface {
	Device
	// CompilesQuickly reports whether that is worth trying.
	CompilesQuickly() bool
}

// A Program is a compiled kernel.
type Program interface {
	// Run runs a launch to its end, or to that of the first thread that fails.
	Run(l *Launch) (*Failure, error)
}

// A Launch is a grid with its data.
type Launch struct {
	driver.Shape
	Params   []int64  // the bits of each of the kernel's parameters
	Buffers  []Buffer // for each of its roots; empty unless that is global
	Channels [2]Channel
	// Context is nil unless the launch may be interrupted. Once it is cancelled,
	// the device ends the launch as soon as it can, and returns its error.
	Context context.Context
	// Ran is kept only for a trace. A device that knows better than its caller sets it.
	Ran trace.Span
	// Room is the device's, for its own form of the launch. Later launches reuse it.
	Room []int64
}

// A Buffer is the memory behind a root.
type Buffer struct {
	Data    unsafe.Pointer // on the host; never nil
	Address driver.Address // on an Accelerator; zero if there are no bytes
	Size    int64
}

// A Channel receives the records of an ir.Channel. Each is a thread's linear
// index, a count and that many words. A count of 0 ends a buffer that is full.
type Channel struct {
	Words    []int64
	Used     int64 // words asked for, which may be more than there are
	Messages int64 // begun
}

// A Failure is a check that did not hold, or an access that raced.
type Failure struct {
	Check     *ir.Instr
	Thread    [3]int
	Mentioned [2]int64
	Race      *Race // nil unless Check is an access
}

// A Race is the other side of a data race.
type Race struct {
	Rival   *ir.Instr
	Thread  [3]int
	Offsets [2]int64 // of the byte in the root of the Failure's access, and in the rival's
}
