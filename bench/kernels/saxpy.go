// This file holds y += a*x, which is bound by memory.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

func saxpy(n int) Problem {
	r := sample.New()
	a := r.Float32()
	x, y := sample.Floats(r, n, -1, 1), sample.Floats(r, n, -1, 1)
	return Problem{
		N: n, Args: []any{&a, x, y}, Out: y,
		For: func(i int) { y[i] += a * x[i] },
	}
}
