package host

// Deciding when a launch is worth other threads, and sharing it among them.
//
// Waking a thread costs as much as thousands of quick kernel threads, and only
// time tells those from slow ones. So the caller starts alone and times a
// sample. A watchdog covers the sample that is itself slow, or that misleads,
// and a kernel whose last launches were long gets its helpers at once. One whose
// last was short is mostly left to the watchdog, since the clock is slow to read.

import (
	"runtime"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// longWork is where one helper starts to pay in a virtual machine, whose idle cores are slow to wake.
	longWork = 200 * time.Microsecond
	// sampleTime is long beside the clock's error and a first thread's cache misses.
	sampleTime = 4 * time.Microsecond
	// sampleGrowth keeps the readings of the clock few.
	sampleGrowth = 8
	// timedShare: one launch in so many is timed, of a kernel that has been short.
	timedShare = 8
	// chunksPerWorker balances uneven threads against contention for the counter.
	chunksPerWorker = 32
)

var epoch = time.Now()

// now reads only the monotonic clock, which is half of what time.Now does.
func now() time.Duration { return time.Since(epoch) }

// A span is tasks that any worker may claim.
type span struct {
	next atomic.Int64
	end  int64
}

// left accepts nil.
func (s *span) left() int64 {
	if s == nil {
		return 0
	}
	return max(s.end-s.next.Load(), 0)
}

// claim takes up to n tasks. There are none if from >= to.
func (s *span) claim(n int64) (from, to int64) {
	if n = min(n, s.left()); n == 0 {
		return 0, 0
	}
	to = s.next.Add(n)
	return to - n, min(to, s.end)
}

// leadWork is the caller's part of a launch.
func (l *Launcher) leadWork() {
	if l.expect != long && l.workAlone() {
		return
	}
	l.mu.Lock()
	l.own.resume()
	l.alone = false
	l.recruitLocked()
	l.mu.Unlock()
	l.work(&l.own.Cursor)
}

// workAlone runs tasks until the launch turns out to be long. It reports whether none is left.
func (l *Launcher) workAlone() bool {
	for n := int64(1); ; {
		from, to := l.grid.claim(n)
		if from >= to {
			return true
		}
		done := l.runTasks(&l.own.Cursor, from, to)
		if l.expect == short && !l.own.isHalted() {
			n = l.total
			continue
		}
		took := now() - l.start
		switch rest := float64(took) * float64(l.total-done); {
		case done < to:
			back := &span{end: to}
			back.next.Store(done)
			l.returned.Store(back)
		case done == l.total:
		case rest < float64(longWork)*float64(done):
			n = l.total
			continue
		case took < sampleTime:
			n *= sampleGrowth
			continue
		}
		l.busy.Add(int64(took))
		return done == l.total
	}
}

// recruitLocked starts helpers, until every core has a worker or every task has.
func (l *Launcher) recruitLocked() {
	wanted := min(l.grid.left()+l.returned.Load().left(), int64(runtime.GOMAXPROCS(0)-1-len(l.helpers)))
	for range wanted {
		w := new(worker)
		l.helpers = append(l.helpers, w)
		l.done.Go(func() {
			defer l.dismiss(w)
			l.guard(&w.Cursor, func() { l.work(&w.Cursor) })
		})
	}
}

func (l *Launcher) dismiss(w *worker) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.helpers = slices.DeleteFunc(l.helpers, func(other *worker) bool { return other == w })
}

// work runs chunks of tasks until none is left.
func (l *Launcher) work(c *Cursor) {
	start, chunk := now(), max(l.total/int64(runtime.GOMAXPROCS(0)*chunksPerWorker), 1)
	for !l.failed() {
		from, to := l.returned.Load().claim(chunk)
		if from >= to {
			if from, to = l.grid.claim(chunk); from >= to {
				break
			}
		}
		l.runTasks(c, from, to)
	}
	l.busy.Add(int64(now() - start))
}
