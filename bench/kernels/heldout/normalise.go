// This file holds a network's batch normalisation and ReLU, with a thread for each of a pixel's few channels.

package heldout

import (
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func normalise(n int) kernels.Problem {
	channels := 6
	r := sample.New()
	scale, bias := sample.Floats(r, channels, 0.5, 2), sample.Floats(r, channels, -1, 1)
	x, y := sample.Floats(r, n*channels, -2, 2), make([]float32, n*channels)
	return kernels.Problem{
		Width: channels, N: n, Repeats: 30, Args: []any{channels, scale, bias, x, y}, Out: y,
		For2: func(c, i int) { y[i*channels+c] = max(x[i*channels+c]*scale[c]+bias[c], 0) },
		Loop: func(lo, hi int) {
			for i := lo; i < hi; i++ {
				for c := range channels {
					y[i*channels+c] = max(x[i*channels+c]*scale[c]+bias[c], 0)
				}
			}
		},
	}
}
