// This file holds the sums of particles' charges by the cell that each is in.

package kernels

import (
	"runtime"

	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func deposit(n int) Problem {
	cells := 1000
	r := sample.New()
	// Quarters add up exactly, so the order does not show.
	cell, charge := sample.Ints[int32](r, n, 0, cells), sample.Of(n, func() float32 { return float32(r.IntN(33)-16) / 4 })
	density, scratch := make([]float32, cells), make([]float32, cells*runtime.GOMAXPROCS(0))
	return Problem{
		N: n, Passes: 2, Args: []any{n, cells, cell, charge, scratch, density}, Out: density,
		For: func(i int) { throng.AtomicAdd(&density[cell[i]], charge[i]) },
		Plain: func() {
			for i, c := range cell {
				density[c] += charge[i]
			}
		},
	}
}
