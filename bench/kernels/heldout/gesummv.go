// This file holds PolyBench's sum of two products of a matrix and a vector.

package heldout

import (
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func gesummv(n int) kernels.Problem {
	alpha, beta := 1.5, 1.2
	r := sample.New()
	a, b, x, y := sample.Doubles(r, n*n, -1, 1), sample.Doubles(r, n*n, -1, 1), sample.Doubles(r, n, -1, 1), make([]float64, n)
	return kernels.Problem{
		N: n, Args: []any{n, &alpha, &beta, a, b, x, y}, Out: y,
		For: func(i int) {
			var ax, bx float64
			for j := 0; j < n; j++ {
				ax += a[i*n+j] * x[j]
				bx += b[i*n+j] * x[j]
			}
			y[i] = alpha*ax + beta*bx
		},
	}
}
