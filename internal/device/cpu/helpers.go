package cpu

// The goroutines that help with a launch. Waking a core takes as long as many
// launches do, so a helper lingers for the next, and its launch does not sleep at once either.

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/device/backend"
)

// polls is how often a goroutine looks before it gives up its core: for about 100 µs.
const polls = 40_000

var (
	// lingering counts the helpers that are polling, less the jobs on their way to them.
	lingering atomic.Int64
	handed    = make(chan *job, 256)
	polling   pollPolicy
)

type job struct {
	program *program
	launch  *backend.Launch
	parts   []abi.Part
	seated  []atomic.Bool // by part
	// Helpers hold this for reading. Once the caller has it, they cannot.
	open sync.RWMutex
}

// share works on a stretch of a launch together with helpers. It does not wait for those
// that have not started by the time the work is gone.
func (p *program) share(l *backend.Launch, from, to, workers int64) {
	j, b := &job{program: p, launch: l, parts: make([]abi.Part, workers), seated: make([]atomic.Bool, workers)}, blockOf(l)
	chunks := (to-from-1)/b.Chunk + 1
	for i := range j.parts {
		next, n := from, chunks/(workers-int64(i))
		from, chunks = min(from+n*b.Chunk, to), chunks-n
		j.parts[i].Next, j.parts[i].End = next, from
	}
	b.Parts, b.Workers = uintptr(unsafe.Pointer(&j.parts[0])), workers
	j.seated[0].Store(true)
	for range workers - 1 {
		if claimHelper() {
			handed <- j
		} else {
			go help(j)
		}
	}
	p.work(l, 0)
	start := now()
	for i := 0; i < polls && polling.pays(start); i++ {
		if j.open.TryLock() {
			polling.waited(start, now())
			return
		}
	}
	j.open.Lock()
	polling.waited(start, now())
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
			j.program.work(j.launch, seat)
			j.open.RUnlock()
		}
	}
}

// linger returns the next job, or nil if none comes soon.
func linger() (j *job) {
	start := now()
	if !polling.pays(start) || !polling.expectsJob() {
		return nil
	}
	lingering.Add(1)
	for i := 0; j == nil && (i < polls || !claimHelper()); i++ {
		select {
		case j = <-handed:
		default:
			// The core goes first to a caller that this helper has just woken.
			if i%(polls/4) == 0 {
				runtime.Gosched()
			}
		}
	}
	polling.lingered(j != nil)
	polling.waited(start, now())
	return j
}
