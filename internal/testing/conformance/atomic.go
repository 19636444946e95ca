package conformance

// Package sync/atomic, and throng's own atomics. Results do not depend on the order of threads.

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func atomicCases() []Case {
	return []Case{
		sized("AtomicFunctions", atomicFunctions),
		sized("AtomicTickets", atomicTickets),
		sized("AtomicTypes", atomicTypes),
		sized("AtomicWideAdd", atomicWideAdd),
		agrees("AtomicManyCounters", atomicManyCounters),
		agrees("AtomicHelpers", atomicHelpers),
		{"AtomicHelpers64", atomicHelpers64},
		agrees("GroupAtomics", groupAtomics),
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

// The second launch starts from the sums of the first.
func atomicManyCounters(r *oracle.Run) {
	n := oracle.Scale(r, 30000, 300)
	in, narrow, wide := oracle.Values[int32](1, n), make([]int32, 3*4096), make([]int64, 2*4096+1)
	for range 2 {
		r.For(n, func(i int) {
			atomic.AddInt32(&narrow[i%3*4096+i/7%50], in[i])
			atomic.AddInt64(&wide[i*37%len(wide)], int64(in[i])<<20)
		})
		r.Check(narrow, wide)
	}
}

func atomicHelpers(r *oracle.Run) {
	in := oracle.Values[int64](1, oracle.Scale(r, 3000, 300))
	var totals struct {
		sum         int64
		least, most int32
		floor, peak float32
	}
	bins, own := make([]float32, 16), oracle.Values[int32](2, len(in))
	r.For(len(in), func(i int) {
		v := in[i]
		throng.AtomicAdd(&totals.sum, v)
		throng.AtomicMin(&totals.least, int32(v))
		throng.AtomicMax(&totals.most, int32(v))
		throng.AtomicMin(&totals.floor, float32(math.Copysign(0, float64(v))))
		throng.AtomicMax(&totals.peak, float32(v))
		throng.AtomicAdd(&bins[v&15], 1)
		own[i] = throng.AtomicAdd(&own[i], 3) ^ throng.AtomicMin(&own[i], int32(v)/2)
	})
	r.Check(totals, bins, own)
}

// A device without Atomic64 must refuse these.
func atomicHelpers64(dev *throng.Device) error {
	err := oracle.Compare(dev, func(r *oracle.Run) {
		in := oracle.Values[int64](1, oracle.Scale(r, 3000, 300))
		var totals struct {
			top    uint64
			halves float64
		}
		own := slices.Clone(in)
		r.For(len(in), func(i int) {
			v := in[i]
			throng.AtomicMax(&totals.top, uint64(v))
			throng.AtomicAdd(&totals.halves, float64(int8(v))/2) // exact, so in any order
			own[i] = throng.AtomicAdd(&own[i], 3) ^ throng.AtomicMin(&own[i], v/2)
		})
		r.Check(totals, own)
	})
	switch {
	case dev.Info().Atomic64:
		return err
	case !errors.Is(err, throng.ErrUnsupported):
		return fmt.Errorf("got the error %v, want ErrUnsupported", err)
	}
	return nil
}

func groupAtomics(r *oracle.Run) {
	type tally struct {
		bins        [8]int32
		least, most uint32
		halves      float32
	}
	in, out := oracle.Values[uint32](1, 3*40), make([]tally, 3)
	r.LaunchGroups(line(3), line(40), throng.Func(func(t throng.Thread) {
		own, v := throng.Shared[tally](t), in[t.Global().X]
		throng.AtomicAdd(&own.bins[v%8], 1)
		throng.AtomicMax(&own.least, ^v)
		throng.AtomicMax(&own.most, v)
		throng.AtomicAdd(&own.halves, float32(int8(v))/2)
		if t.Barrier(); t.Local().X == 39 {
			out[t.Group().X] = *own
		}
	}))
	r.Check(out)
}
