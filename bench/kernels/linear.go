// This file holds a language model's linear layer, with int8 weights and inputs and int32 sums.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

func linear(n int) Problem {
	inputs := 4096
	r := sample.New()
	weights, x := sample.Bits[int8](r, n*inputs), sample.Bits[int8](r, inputs)
	scales, y := sample.Floats(r, n, 0, 0.01), make([]float32, n)
	return Problem{
		N: n, Args: []any{inputs, weights, x, scales, y}, Out: y,
		For: func(i int) {
			var sum int32
			for k := range inputs {
				sum += int32(weights[i*inputs+k]) * int32(x[k])
			}
			y[i] = float32(sum) * scales[i]
		},
	}
}
