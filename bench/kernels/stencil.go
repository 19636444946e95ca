// This file holds one step of heat diffusion inside a fixed border.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

func stencil(side int) Problem {
	w, h := side, side
	src, dst := sample.Floats(sample.New(), w*h, 0, 1), make([]float32, w*h)
	return Problem{
		Width: w - 2, N: h - 2, Args: []any{w, src, dst}, Out: dst,
		For2: func(x, y int) {
			i := (y+1)*w + x + 1
			dst[i] = 0.5*src[i] + 0.125*(src[i-1]+src[i+1]+src[i-w]+src[i+w])
		},
	}
}
