// Package host runs kernels as they are, on goroutines.
package host

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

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
	// Row runs the threads from *at up to x = end, and keeps the index of
	// the running one in *at.
	Row(at *[3]int, end int, member *Member)
}

// chunksPerWorker balances uneven threads against contention for the counter.
const chunksPerWorker = 32

type launch struct {
	body         Body
	count, group [3]int // count is of groups, if there are any
	total, chunk int64
	next         atomic.Int64
	failure      atomic.Pointer[error]
}

// Run runs every thread of a non-empty grid. A thread's failure is a *driver.Panic.
func Run(shape driver.Shape, body Body) error {
	l := &launch{body: body, group: shape.Group, total: 1}
	for i, size := range shape.Size {
		l.count[i] = size / max(shape.Group[i], 1)
		l.total *= int64(l.count[i])
	}
	workers := min(int64(runtime.GOMAXPROCS(0)), l.total)
	l.chunk = min(max(l.total/(workers*chunksPerWorker), 1), 1<<20)
	var wg sync.WaitGroup
	for range workers {
		wg.Go(func() {
			// Written for every thread, so it gets cache lines of its own.
			cursor := new(struct {
				at [3]int
				_  [104]byte
			})
			l.guard(&cursor.at, func() { l.work(&cursor.at) })
		})
	}
	wg.Wait()
	if err := l.failure.Load(); err != nil {
		return *err
	}
	return nil
}

func (l *launch) fail(err error) { l.failure.CompareAndSwap(nil, &err) }

// guard runs threads, and makes a panic of the one at *at the launch's failure.
func (l *launch) guard(at *[3]int, run func()) {
	finished := false
	defer func() {
		switch r := recover().(type) {
		case abort:
			if r.err != nil {
				l.fail(r.err)
			}
		case nil:
			if !finished {
				l.fail(&driver.Panic{Message: "kernel called runtime.Goexit", Thread: *at, Stack: kernelStack()})
			}
		default:
			l.fail(&driver.Panic{Message: fmt.Sprint(r), Thread: *at, Stack: kernelStack()})
		}
	}()
	run()
	finished = true
}

func (l *launch) work(at *[3]int) {
	w, h := int64(l.count[0]), int64(l.count[1])
	for l.failure.Load() == nil {
		i := l.next.Add(l.chunk) - l.chunk
		if i >= l.total {
			return
		}
		for end := min(i+l.chunk, l.total); i < end && l.failure.Load() == nil; {
			x, row := i%w, i/w
			*at = [3]int{int(x), int(row % h), int(row / h)}
			if l.group[0] > 0 {
				l.runGroup(*at)
				i++
			} else {
				n := min(w-x, end-i)
				l.body.Row(at, int(x+n), nil)
				i += n
			}
		}
	}
}

// kernelStack returns the frames between a panic and the call of the kernel.
// It must be called from the function that guard defers.
func kernelStack() []driver.Frame {
	pcs := make([]uintptr, 128)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs)])
	var stack []driver.Frame
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		if strings.HasSuffix(f.Function, "/throng.hostBody.Row") {
			break
		}
		if !strings.HasPrefix(f.Function, "runtime.") && !driver.IsPlumbing(f.Function) {
			stack = append(stack, driver.Frame{Function: f.Function, File: f.File, Line: f.Line})
		}
	}
	return stack
}
