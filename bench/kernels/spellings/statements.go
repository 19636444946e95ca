// This file holds the pairs that compute the same values in two ways.

package spellings

import (
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func clamp(n int) kernels.Problem {
	in, out := floats(n * n)
	return pair(out,
		for1(n*n, func(i int) { out[i] = min(max(in[i], -1), 1) }),
		for1(n*n, func(i int) {
			if in[i] < -1 {
				out[i] = -1
			} else if in[i] > 1 {
				out[i] = 1
			} else {
				out[i] = in[i]
			}
		}), in)
}

func keep(n int) kernels.Problem {
	r := sample.New()
	in, out := sample.Bits[uint8](r, n*n), sample.Bits[uint8](r, n*n)
	return pair(out,
		for1(n*n, func(i int) {
			v := out[i]
			if in[i] > 100 {
				v = in[i]
			}
			out[i] = v
		}),
		for1(n*n, func(i int) {
			if in[i] > 100 {
				out[i] = in[i]
			}
		}), in)
}

func mean(n int) kernels.Problem {
	in, out := sample.Bits[uint8](sample.New(), n*n+2), make([]uint8, n*n)
	return pair(out,
		for1(n*n, func(i int) { out[i] = uint8((uint16(in[i]) + uint16(in[i+1]) + uint16(in[i+2])) / 3) }),
		for1(n*n, func(i int) { out[i] = uint8((int(in[i]) + int(in[i+1]) + int(in[i+2])) / 3) }), in)
}

func accumulate(n int) kernels.Problem {
	in, out := sample.Floats(sample.New(), n*n, -2, 2), make([]float32, n)
	return pair(out,
		for1(n, func(x int) {
			var sum float32
			for y := range n {
				sum += in[y*n+x]
			}
			out[x] = sum
		}),
		for1(n, func(x int) {
			out[x] = 0
			for y := range n {
				out[x] += in[y*n+x]
			}
		}), in)
}

func taps(side int) kernels.Problem {
	n := side * side
	in, out := floats(n + 4)
	w := []float32{0.1, 0.2, 0.4, 0.2, 0.1}
	return pair(out,
		for1(n, func(i int) { out[i] = w[0]*in[i] + w[1]*in[i+1] + w[2]*in[i+2] + w[3]*in[i+3] + w[4]*in[i+4] }),
		for1(n, func(i int) {
			var sum float32
			for k, weight := range w {
				sum += weight * in[i+k]
			}
			out[i] = sum
		}), in, w)
}

func cases(n int) kernels.Problem {
	in, out := floats(n * n)
	kinds, rates := sample.Ints[uint8](sample.New(), n*n, 0, 4), []float32{1, 1.05, 1.1, 1.2}
	return pair(out,
		for1(n*n, func(i int) {
			rate := float32(1)
			switch kinds[i] {
			case 1:
				rate = 1.05
			case 2:
				rate = 1.1
			case 3:
				rate = 1.2
			}
			out[i] = in[i] * rate
		}),
		for1(n*n, func(i int) { out[i] = in[i] * rates[kinds[i]] }), in, kinds, rates)
}
