// This file holds the product of a dense matrix and a vector, as in PolyBench's mvt.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

func gemv(n int) Problem {
	r := sample.New()
	a, x, y := sample.Floats(r, n*n, -1, 1), sample.Floats(r, n, -1, 1), make([]float32, n)
	return Problem{
		N: n, Args: []any{n, a, x, y}, Out: y,
		For: func(i int) {
			var sum float32
			for j, v := range a[i*n : (i+1)*n] {
				sum += v * x[j]
			}
			y[i] = sum
		},
	}
}
