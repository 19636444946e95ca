package conformance

// Package sync/atomic. Results do not depend on the order of threads.

import (
	"slices"
	"sync/atomic"

	"github.com/throng/throng/internal/conformance/oracle"
)

func atomicCases() []Case {
	return []Case{
		sized("AtomicFunctions", atomicFunctions),
		sized("AtomicTickets", atomicTickets),
		sized("AtomicTypes", atomicTypes),
		sized("AtomicWideAdd", atomicWideAdd),
	}
}

func atomicFunctions(r *oracle.Run, n int) {
	in, bins, own := oracle.Values[uint32](1, n), make([]int32, 5), oracle.Values[uint32](2, n)
	var top, some uint32
	all := ^uint32(0)
	r.For(n, func(i int) {
		v := in[i]
		if v&8 != 0 {
			atomic.AddInt32(&bins[v%5], int32(v))
		}
		atomic.OrUint32(&some, 1<<(v%29))
		atomic.AndUint32(&all, ^(1 << (i % 13)))
		for old := atomic.LoadUint32(&top); v > old && !atomic.CompareAndSwapUint32(&top, old, v); {
			old = atomic.LoadUint32(&top)
		}
		atomic.StoreUint32(&own[i], atomic.SwapUint32(&own[i], 0)+v)
	})
	r.Check(bins, own, top, some, all)
}

// Threads that add at the same moment each get a result of their own.
func atomicTickets(r *oracle.Run, n int) {
	next, queue := int32(2), make([]int, n+2)
	r.For(n, func(i int) {
		if i%3 != 0 {
			queue[atomic.AddInt32(&next, 1)-1] = i
		}
	})
	slices.Sort(queue)
	r.Check(queue, next)
}

func atomicTypes(r *oracle.Run, n int) {
	var tally struct {
		winners atomic.Int32
		taken   atomic.Bool
	}
	bins := make([]atomic.Uint32, 3)
	r.For(n, func(i int) {
		if tally.taken.CompareAndSwap(false, true) {
			tally.winners.Add(1)
		}
		bins[i%3].Add(uint32(i))
	})
	r.Check(&tally, bins)
}

// This works even without 64-bit atomics, since the results are unused.
func atomicWideAdd(r *oracle.Run, n int) {
	in, total := oracle.Values[int64](1, n), int64(1<<32-1)
	var count atomic.Uint64
	r.For(n, func(i int) {
		atomic.AddInt64(&total, in[i])
		count.Add(1<<31 + 1)
	})
	r.Check(total, count.Load())
}
