// This file holds the softmax of each row of a language model's attention scores.

package kernels

import (
	"math"

	"github.com/throng/throng/bench/kernels/internal/sample"
)

func softmax(n int) Problem {
	width := 1000
	scores, weights := sample.Floats(sample.New(), n*width, -4, 4), make([]float32, n*width)
	return Problem{
		N: n, Args: []any{width, scores, weights}, Out: weights,
		Tolerance: 1e-7, // each contender has its own Exp, and the results are under 0.01
		For: func(i int) {
			in, out := scores[i*width:(i+1)*width], weights[i*width:(i+1)*width]
			largest := in[0]
			for _, v := range in {
				if v > largest {
					largest = v
				}
			}
			var sum float32
			for j, v := range in {
				out[j] = float32(math.Exp(float64(v - largest)))
				sum += out[j]
			}
			for j := range out {
				out[j] /= sum
			}
		},
	}
}
