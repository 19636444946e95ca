package cpu

// Choosing how the workers of a launch update its tallies: see abi.Tally.

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/throng/throng/internal/compile/vector"
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/ir"
)

const (
	// A worker has sums of its own if they take no more than a byte for each thread of its share,
	// or are small anyway: smallSums, or loopSums if each thread may add many times. They never exceed maxSums.
	smallSums, loopSums, maxSums = 16 << 10, 256 << 10, 16 << 20
	// One lock serves up to maxLoggers. More are better off with atomics, on a tally so large that they seldom meet.
	maxLoggers, sparseTally = 8, 1 << 20
	// lightThread is as many operations as an addition to a shared tally costs.
	lightThread = 64
)

var spareSums sync.Pool // of *[]uint64

// ownSums stand in for a root while one worker runs.
type ownSums struct {
	words *[]uint64
	root  backend.Buffer
	t     ir.Type
}

// withTallies returns an entry that first says how each is to be updated.
func withTallies(needs vector.Needs, entry Entry) Entry {
	if len(needs.Tallies) == 0 {
		return entry
	}
	var adding sync.Mutex
	return func(w *abi.Worker, l *backend.Launch) {
		var own []ownSums
		for _, t := range needs.Tallies {
			root, word := l.Buffers[t.Root], t.WordOf(w)
			switch workers := blockOf(l).Workers; {
			case workers == 1:
				*word = uintptr(root.Data)
			case t.Sum != 0 && root.Size <= roomForSums(needs, l, workers):
				own = append(own, newSums(root, t.Sum))
				*word = uintptr(unsafe.Pointer(&(*own[len(own)-1].words)[0]))
			case t.MayLog && !isSparse(root, workers):
				*word = abi.Logged
			default:
				*word = abi.Atomically
			}
		}
		entry(w, l)
		for _, s := range own {
			adding.Lock()
			s.addToRoot()
			adding.Unlock()
			spareSums.Put(s.words)
		}
	}
}

func isSparse(root backend.Buffer, workers int64) bool {
	return workers > maxLoggers && root.Size >= sparseTally
}

// wouldQueue reports whether workers would do little but take turns at a tally, so that one alone is faster.
// Minima and maxima soon stop changing, unless there are too many.
func (p *program) wouldQueue(l *backend.Launch, workers int64) bool {
	return p.Cost > 0 && p.Cost < lightThread && slices.ContainsFunc(p.Tallies, func(t abi.Tally) bool {
		root := l.Buffers[t.Root]
		return (t.Adds && t.Sum == 0 || root.Size > roomForSums(p.Needs, l, workers)) && !isSparse(root, workers)
	})
}

func roomForSums(needs vector.Needs, l *backend.Launch, workers int64) int64 {
	small, threads := int64(smallSums), int64(l.Size[0]*l.Size[1]*l.Size[2])/workers
	if needs.Cost == 0 {
		small = loopSums
	}
	return max(min(threads, maxSums), small)
}

// nothing returns a word of sums to which nothing has been added. Of floats only -0 changes no other.
func nothing(t ir.Type) uint64 {
	switch t {
	case ir.F32:
		return 1<<63 | 1<<31
	case ir.F64:
		return 1 << 63
	}
	return 0
}

func newSums(root backend.Buffer, t ir.Type) ownSums {
	// The room to spare keeps two workers' sums out of one cache line.
	n := int(root.Size+2*abi.CacheLine) / 8
	words, _ := spareSums.Get().(*[]uint64)
	if words == nil || cap(*words) < n {
		words = new(make([]uint64, n))
	}
	*words = (*words)[:n]
	for i, none := 0, nothing(t); i < n; i++ {
		(*words)[i] = none
	}
	return ownSums{words, root, t}
}

func (s ownSums) addToRoot() {
	switch s.t {
	case ir.I32:
		addSums[uint32, uint32](s)
	case ir.I64:
		addSums[uint64, uint64](s)
	case ir.F32:
		addSums[float32, uint32](s)
	default:
		addSums[float64, uint64](s)
	}
}

// addSums leaves alone what nothing has been added to, which may be another variable.
// It does a kernel's work, and so is hidden from the race detector as kernels are.
//
//go:norace
func addSums[T uint32 | uint64 | float32 | float64, Bits uint32 | uint64](s ownSums) {
	n, none := s.root.Size/s.t.Size(), Bits(nothing(s.t))
	root, sums := unsafe.Slice((*T)(s.root.Data), n), unsafe.Slice((*Bits)(unsafe.Pointer(&(*s.words)[0])), n)
	for i := range sums {
		if sums[i] != none {
			root[i] += *(*T)(unsafe.Pointer(&sums[i]))
		}
	}
}
