// This file holds the attention scores of one head: queries times keys, transposed.

package heldout

import (
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func scores(n int) kernels.Problem {
	depth, scale := 64, float32(0.125)
	r := sample.New()
	queries, keys, out := sample.Floats(r, n*depth, -1, 1), sample.Floats(r, n*depth, -1, 1), make([]float32, n*n)
	return kernels.Problem{
		Width: n, N: n, Passes: 1, Args: []any{n, depth, &scale, queries, keys, out}, Out: out,
		For2: func(k, q int) { out[q*n+k] = scale * dot(queries[q*depth:(q+1)*depth], keys[k*depth:(k+1)*depth]) },
	}
}

func dot(a, b []float32) float32 {
	var sum float32
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}
