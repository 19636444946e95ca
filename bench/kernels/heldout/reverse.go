// This file holds a loop that stores backwards, as several of TSVC's do.

package heldout

import (
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func reverse(n int) kernels.Problem {
	r := sample.New()
	a, b, c := make([]float64, n), sample.Doubles(r, n, -1, 1), sample.Doubles(r, n, -1, 1)
	return kernels.Problem{
		N: n, Repeats: 40, Args: []any{n, a, b, c}, Out: a,
		For: func(i int) { a[len(a)-1-i] = b[i]*c[i] + 1 },
		Loop: func(lo, hi int) {
			for i := lo; i < hi; i++ {
				a[len(a)-1-i] = b[i]*c[i] + 1
			}
		},
	}
}
