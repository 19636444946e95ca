// This file holds the product of two square matrices, without tiling.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

func matmul(n int) Problem {
	r := sample.New()
	a, b, c := sample.Floats(r, n*n, -1, 1), sample.Floats(r, n*n, -1, 1), make([]float32, n*n)
	return Problem{
		Width: n, N: n, Passes: 1, Args: []any{n, a, b, c}, Out: c,
		For2: func(column, row int) {
			var sum float32
			for k := range n {
				sum += a[row*n+k] * b[k*n+column]
			}
			c[row*n+column] = sum
		},
	}
}
