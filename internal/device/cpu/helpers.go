package cpu

// The goroutines that help with a launch. Waking a core takes as long as many
// launches do, so a helper lingers for the next, and its launch does not sleep at once either.

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

// polls is how often a goroutine looks before it gives up its core: for about 100 µs.
const polls = 40_000

var (
	// lingering counts the helpers that are polling, less the jobs on their way to them.
	lingering atomic.Int64
	handed    = make(chan *job, 256)
)

type job struct {
	program *program
	block   *block
	parts   []part
	seated  []atomic.Bool // by part
	// Helpers hold this for reading. Once the caller has it, they cannot.
	open sync.RWMutex
}

// share works on a launch together with helpers. It does not wait for those
// that have not started by the time the work is gone.
func (p *program) share(b *block, from, workers int64) {
	j := &job{program: p, block: b, parts: make([]part, workers), seated: make([]atomic.Bool, workers)}
	chunks := (b.total-from-1)/b.chunk + 1
	for i := range j.parts {
		next, n := from, chunks/(workers-int64(i))
		from, chunks = min(from+n*b.chunk, b.total), chunks-n
		j.parts[i].next, j.parts[i].end = next, from
	}
	b.parts, b.workers = uintptr(unsafe.Pointer(&j.parts[0])), workers
	j.seated[0].Store(true)
	for range workers - 1 {
		if claimHelper() {
			handed <- j
		} else {
			go help(j)
		}
	}
	p.work(b, 0)
	for range polls {
		if j.open.TryLock() {
			return
		}
	}
	j.open.Lock()
}

func claimHelper() bool {
	for n := lingering.Load(); n > 0; n = lingering.Load() {
		if lingering.CompareAndSwap(n, n-1) {
			return true
		}
	}
	return false
}

func help(j *job) {
	for seat := 0; j != nil; j = linger() {
		if j.open.TryRLock() {
			// The same part as last time is likely to be in this core's cache.
			for seat %= len(j.seated); j.seated[seat].Swap(true); {
				seat = (seat + 1) % len(j.seated)
			}
			j.program.work(j.block, seat)
			j.open.RUnlock()
		}
	}
}

// linger returns the next job, or nil if none comes soon.
func linger() *job {
	lingering.Add(1)
	for i := 0; i < polls || !claimHelper(); i++ {
		select {
		case j := <-handed:
			return j
		default:
		}
		// The first turn goes to a caller that this helper has just woken.
		if i%(polls/4) == 0 {
			runtime.Gosched()
		}
	}
	return nil
}
