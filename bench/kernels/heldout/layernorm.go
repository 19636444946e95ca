// This file holds a language model's layer normalisation.

package heldout

import (
	"math"

	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func layerNorm(n int) kernels.Problem {
	width := 768
	r := sample.New()
	gain, bias := sample.Floats(r, width, 0.5, 1.5), sample.Floats(r, width, -1, 1)
	x, y := sample.Floats(r, n*width, -3, 5), make([]float32, n*width)
	return kernels.Problem{
		N: n, Args: []any{width, gain, bias, x, y}, Out: y,
		For: func(token int) {
			row := x[token*width:][:width]
			var mean, variance float32
			for _, v := range row {
				mean += v
			}
			mean /= float32(len(row))
			for _, v := range row {
				variance += (v - mean) * (v - mean)
			}
			scale := 1 / float32(math.Sqrt(float64(variance/float32(len(row))+1e-5)))
			for j, v := range row {
				y[token*width+j] = (v-mean)*scale*gain[j] + bias[j]
			}
		},
	}
}
