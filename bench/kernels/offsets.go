// This file holds the running total that turns the lengths in a column of strings into their ends.

package kernels

import (
	"runtime"

	"github.com/throng/throng"
	"github.com/throng/throng/algo"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func offsets(n int) Problem {
	lengths, ends := sample.Ints[int32](sample.New(), n, 0, 100), make([]int32, n)
	return Problem{
		N: n, Passes: 2, Args: []any{n, lengths, make([]int32, runtime.GOMAXPROCS(0)), ends}, Out: ends,
		Call: func(q throng.Queue) error {
			return algo.Scan(q, ends, 0, func(i int) int32 { return lengths[i] }, func(a, b int32) int32 { return a + b })
		},
		Plain: func() {
			var total int32
			for i, length := range lengths {
				total += length
				ends[i] = total
			}
		},
	}
}
