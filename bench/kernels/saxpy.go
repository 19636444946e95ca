// This file holds y += a*x, which is bound by memory.

package kernels

func saxpy(n int) Problem {
	r := newRandom()
	a := r.Float32()
	x, y := randomFloats(r, n, -1, 1), randomFloats(r, n, -1, 1)
	return Problem{
		N: n, Args: []any{&a, x, y}, Out: y,
		For: func(i int) { y[i] += a * x[i] },
	}
}
