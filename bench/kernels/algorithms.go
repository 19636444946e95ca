// This file holds the uses of package algo that are timed beside CUB.

package kernels

import (
	"cmp"
	"slices"

	"github.com/throng/throng"
	"github.com/throng/throng/algo"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

// sum brings its result to the host.
func sum(n int) Problem {
	x, total := sample.Floats(sample.New(), n, 0, 1), make([]float32, 1)
	return Problem{
		N: n, Args: []any{x, &total[0]}, Out: total, Traffic: 4 * n,
		Tolerance: 1e-4, // each contender adds in its own order
		Call: func(q throng.Queue) (err error) {
			total[0], err = algo.Sum(q, n, func(i int) float32 { return x[i] })
			return err
		},
		Plain: func() {
			var exact float64
			for _, v := range x {
				exact += float64(v)
			}
			total[0] = float32(exact)
		},
	}
}

func scan(n int) Problem {
	x, sums := sample.Bits[uint32](sample.New(), n), make([]uint32, n)
	return Problem{
		N: n, Args: []any{x, sums}, Out: sums, Traffic: 8 * n,
		Call: func(q throng.Queue) error {
			return algo.Scan(q, sums, 0, func(i int) uint32 { return x[i] }, func(a, b uint32) uint32 { return a + b })
		},
		Plain: func() {
			var total uint32
			for i, v := range x {
				total += v
				sums[i] = total
			}
		},
	}
}

// sortCopy copies first, or only the first run would have anything to do.
func sortCopy(n int) Problem {
	keys, sorted := sample.Bits[uint32](sample.New(), n), make([]uint32, n)
	return Problem{
		N: n, Args: []any{keys, sorted}, Out: sorted,
		Call: func(q throng.Queue) error {
			return cmp.Or(q.For(n, func(i int) { sorted[i] = keys[i] }), algo.Sort(q, sorted))
		},
		Plain: func() {
			copy(sorted, keys)
			slices.Sort(sorted)
		},
	}
}

// histogram clears its counts first, as CUB does.
func histogram(n int) Problem {
	samples, counts := sample.Bits[uint8](sample.New(), n), make([]int32, 256)
	return Problem{
		N: n, Args: []any{samples, counts}, Out: counts, Traffic: n,
		Call: func(q throng.Queue) error {
			return cmp.Or(q.For(len(counts), func(i int) { counts[i] = 0 }),
				algo.Histogram(q, counts, n, func(i int) int { return int(samples[i]) }))
		},
		Plain: func() {
			clear(counts)
			for _, v := range samples {
				counts[v]++
			}
		},
	}
}
