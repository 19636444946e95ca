// This file holds the unpacking of a language model's 4-bit weights, which have a scale for each 32.

package heldout

import (
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

// nibbles rounds the number of weights up to a multiple of 128.
func nibbles(n int) kernels.Problem {
	n = (n + 127) &^ 127
	r := sample.New()
	packed, scales, weights := sample.Bits[uint8](r, n/2), sample.Floats(r, n/32, 0, 0.1), make([]float32, n)
	return kernels.Problem{
		N: n, Repeats: 10, Args: []any{packed, scales, weights}, Out: weights,
		For: func(i int) {
			b := packed[i/2]
			if i%2 == 1 {
				b >>= 4
			}
			weights[i] = float32(int(b&15)-8) * scales[i/32]
		},
	}
}
