// This file holds a column store's SUM with a GROUP BY.

package heldout

import (
	"runtime"

	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func revenue(n int) kernels.Problem {
	nations := 25
	r := sample.New()
	// Whole prices and sixteenths add up exactly, so the order does not show.
	nation := sample.Ints[uint8](r, n, 0, nations)
	price, discount := sample.Of(n, func() float64 { return float64(r.IntN(1000)) }), sample.Of(n, func() float64 { return float64(r.IntN(4)) / 16 })
	totals, scratch := make([]float64, nations), make([]float64, nations*runtime.GOMAXPROCS(0))
	return kernels.Problem{
		N: n, Passes: 2, Args: []any{n, nations, nation, price, discount, scratch, totals}, Out: totals,
		For: func(i int) { throng.AtomicAdd(&totals[nation[i]], price[i]*(1-discount[i])) },
		Plain: func() {
			for i, key := range nation {
				totals[key] += price[i] * (1 - discount[i])
			}
		},
	}
}
