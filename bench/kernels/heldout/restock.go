// This file holds a column store's UPDATE with a WHERE, on columns of 16 bits.

package heldout

import (
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func restock(n int) kernels.Problem {
	r := sample.New()
	stock, minimum, ordered := sample.Ints[int16](r, n, 0, 1000), sample.Ints[int16](r, n, 0, 300), sample.Ints[int16](r, n, 0, 50)
	return kernels.Problem{
		N: n, Repeats: 30, Args: []any{stock, minimum, ordered}, Out: ordered,
		For: func(i int) {
			if stock[i] < minimum[i] {
				ordered[i] = 2*minimum[i] - stock[i]
			}
		},
		Loop: func(lo, hi int) {
			for i := lo; i < hi; i++ {
				if stock[i] < minimum[i] {
					ordered[i] = 2*minimum[i] - stock[i]
				}
			}
		},
	}
}
