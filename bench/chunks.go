// This file spreads a peer's work over the threads.

package main

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/throng/throng/bench/kernels"
)

// widestVector is the most lanes that a peer has.
const widestVector = 64

// inChunks calls do on ranges that cover p's indices or rows, on GOMAXPROCS
// goroutines. Chunks shrink as the work runs out (guided self-scheduling), so
// there are few calls and yet the threads finish together.
func inChunks(p kernels.Problem, do func(lo, hi int)) {
	grain := 1
	if p.For != nil {
		grain = widestVector // only the last chunk ends in part of a vector
	}
	threads := runtime.GOMAXPROCS(0)
	if threads == 1 {
		do(0, p.N)
		return
	}
	var next atomic.Int64
	work := func() {
		for {
			left := p.N - int(next.Load())
			size := max(left/(4*threads*grain), 1) * grain
			lo := int(next.Add(int64(size))) - size
			if lo >= p.N {
				return
			}
			do(lo, min(lo+size, p.N))
		}
	}
	var wg sync.WaitGroup
	for range threads - 1 {
		wg.Go(work)
	}
	work()
	wg.Wait()
}

// inShares calls do once for each of GOMAXPROCS shares, each on a goroutine.
func inShares(do func(share, shares int)) {
	shares := runtime.GOMAXPROCS(0)
	var wg sync.WaitGroup
	for share := 1; share < shares; share++ {
		wg.Go(func() { do(share, shares) })
	}
	do(0, shares)
	wg.Wait()
}
