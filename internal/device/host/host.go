// Package host runs kernels as they are, on goroutines.
package host

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/throng/throng/internal/device/driver"
)

// Info describes the host device.
func Info() driver.Info {
	return driver.Info{
		ID: "host", Backend: "host", Name: "plain Go on goroutines", Version: runtime.Version(),
		Float64: true, Atomic64: true, MaxGroupSize: driver.MaxGroupSize, SharedMemory: driver.SharedMemory,
	}
}

// A Body runs threads.
type Body interface {
	// Row runs a cursor's threads:
	//
	//	for more := true; more; more = c.NextRow() {
	//		for ; c.InRow(); c.X++ {
	Row(c *Cursor)
}

// A Launcher runs launches, one at a time. It is worth keeping, since a short one
// has no time to allocate. The zero value is ready, and it needs no closing.
//
// It counts in tasks, which are groups if the grid has any and otherwise threads.
type Launcher struct {
	body         Body
	count, group [3]int // count is of tasks
	total        int64
	failure      atomic.Pointer[error]

	start  time.Duration
	expect verdict // if that is short, the launch is not timed
	kept   coroutine
	own    worker // the caller

	grid     span
	returned atomic.Pointer[span] // what the caller had claimed when the watchdog halted it
	busy     atomic.Int64         // the time that all have worked
	done     sync.WaitGroup

	mu       sync.Mutex
	alone    bool // the caller has yet to ask for helpers
	helpers  []*worker
	watchdog *watchdog // nil in a synctest bubble
}

// A worker's cursor is written for every thread, so it has cache lines of its own.
type worker struct {
	_ [64]byte
	Cursor
	_ [64]byte
}

// Run runs every thread of a non-empty grid. A thread's failure is a *driver.Panic.
// Cancelling interrupt ends the launch between threads.
// The kernel is any number that tells kernels apart, to guess how long one takes.
func (l *Launcher) Run(interrupt context.Context, shape *driver.Shape, body Body, kernel uintptr) error {
	if l.start = now(); l.start < 0 {
		// In a synctest bubble work takes no time, and timers and goroutines may not cross its border.
		l = &Launcher{expect: long}
		l.prepare(shape, body)
		return l.run(interrupt)
	}
	if l.watchdog == nil {
		l.addWatchdog()
	}
	l.prepare(shape, body)
	past := historyOf(kernel, l.total)
	before := past.verdict()
	if l.expect = before; before == short && rand.Uint32()%timedShare == 0 {
		l.expect = unknown
	}
	err := l.run(interrupt)
	if after := before.after(time.Duration(l.busy.Load()) > longWork); after != before {
		past.set(after)
	}
	return err
}

func (l *Launcher) prepare(shape *driver.Shape, body Body) {
	l.body, l.count, l.group = body, shape.Size, shape.Group
	if l.group[0] > 0 {
		for i := range l.count {
			l.count[i] /= l.group[i]
		}
	}
	l.total = int64(l.count[0]) * int64(l.count[1]) * int64(l.count[2])
	l.grid, l.returned, l.busy = span{end: l.total}, atomic.Pointer[span]{}, atomic.Int64{}
	l.own.Cursor, l.alone = Cursor{}, true
}

func (l *Launcher) run(interrupt context.Context) error {
	if interrupt.Done() != nil {
		l.runUntil(interrupt)
	} else {
		l.runToEnd()
	}
	if !l.failed() {
		return nil
	}
	return *l.failure.Swap(nil)
}

func (l *Launcher) runUntil(interrupt context.Context) {
	stopped := make(chan struct{})
	unwatch := context.AfterFunc(interrupt, func() {
		l.fail(interrupt.Err())
		close(stopped)
	})
	if l.runToEnd(); !unwatch() {
		<-stopped // or it might fail the next launch
	}
}

func (l *Launcher) runToEnd() {
	l.setRunning(true)
	l.lead()
	l.setRunning(false)
	l.done.Wait()
}

// fail ends the launch, each worker after the thread that it is in.
func (l *Launcher) fail(err error) {
	l.failure.CompareAndSwap(nil, &err)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.own.halt()
	for _, w := range l.helpers {
		w.halt()
	}
}

func (l *Launcher) failed() bool { return l.failure.Load() != nil }
