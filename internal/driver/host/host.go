// Package host runs kernels as they are, on goroutines.
package host

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/throng/throng/internal/driver"
)

// Info describes the host device.
func Info() driver.Info {
	return driver.Info{
		ID: "host", Backend: "host", Name: "plain Go on goroutines", Version: runtime.Version(),
		Float64: true, Atomic64: true,
	}
}

// A Body runs threads.
type Body interface {
	// Row runs the threads from *at up to x = end, and keeps the index of
	// the running one in *at.
	Row(at *[3]int, end int)
}

// chunksPerWorker balances uneven threads against contention for the counter.
const chunksPerWorker = 32

type launch struct {
	body         Body
	size         [3]int
	total, chunk int64
	next         atomic.Int64
	failure      atomic.Pointer[driver.Panic]
}

// Run runs every thread of a non-empty grid. Its error is a *driver.Panic.
func Run(size [3]int, body Body) error {
	l := &launch{body: body, size: size, total: int64(size[0]) * int64(size[1]) * int64(size[2])}
	workers := min(int64(runtime.GOMAXPROCS(0)), l.total)
	l.chunk = min(max(l.total/(workers*chunksPerWorker), 1), 1<<20)
	var wg sync.WaitGroup
	for range workers {
		wg.Go(l.work)
	}
	wg.Wait()
	if p := l.failure.Load(); p != nil {
		return p
	}
	return nil
}

func (l *launch) work() {
	// Written for every thread, so it gets cache lines of its own.
	cursor := new(struct {
		at [3]int
		_  [104]byte
	})
	finished := false
	defer func() {
		if finished {
			return
		}
		message := "kernel called runtime.Goexit"
		if r := recover(); r != nil {
			message = fmt.Sprint(r)
		}
		l.failure.CompareAndSwap(nil, &driver.Panic{Message: message, Thread: cursor.at, Stack: kernelStack()})
	}()
	w, h := int64(l.size[0]), int64(l.size[1])
	for l.failure.Load() == nil {
		i := l.next.Add(l.chunk) - l.chunk
		if i >= l.total {
			break
		}
		for end := min(i+l.chunk, l.total); i < end; {
			x, row := i%w, i/w
			n := min(w-x, end-i)
			cursor.at = [3]int{int(x), int(row % h), int(row / h)}
			l.body.Row(&cursor.at, int(x+n))
			i += n
		}
	}
	finished = true
}

// kernelStack returns the frames between a panic and the call of the kernel.
// It must be called from the function that work defers.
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
