// This file holds a 7x7 convolution that repeats the pixels at the image's edge.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

func filter(side int) Problem {
	const radius, taps = 3, 7
	w, h := side, side
	r := sample.New()
	weights := sample.Floats(r, taps*taps, -1, 1)
	src, dst := sample.Floats(r, w*h, 0, 1), make([]float32, w*h)
	return Problem{
		Width: w, N: h, Args: []any{w, h, weights, src, dst}, Out: dst,
		For2: func(x, y int) {
			var sum float32
			for j := range taps {
				row := clamp(y+j-radius, 0, h-1) * w
				for i := range taps {
					sum += weights[j*taps+i] * src[row+clamp(x+i-radius, 0, w-1)]
				}
			}
			dst[y*w+x] = sum
		},
	}
}
