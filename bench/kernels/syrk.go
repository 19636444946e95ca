// This file holds PolyBench's symmetric rank-k update, C = αAAᵀ + βC, for all of C.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

func syrk(n int) Problem {
	m, alpha, beta := 240, 1.5, 0.5
	r := sample.New()
	a, c := sample.Doubles(r, n*m, -1, 1), sample.Doubles(r, n*n, -1, 1)
	return Problem{
		Width: n, N: n, Passes: 1, Args: []any{n, m, &alpha, &beta, a, c}, Out: c,
		For2: func(j, i int) {
			sum := 0.0
			for k := range m {
				sum += a[i*m+k] * a[j*m+k]
			}
			c[i*n+j] = alpha*sum + beta*c[i*n+j]
		},
	}
}
