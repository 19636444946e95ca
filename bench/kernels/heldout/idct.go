// This file holds a JPEG's inverse cosine transform, with a thread for each 8x8 block.

package heldout

import (
	"math"

	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func idct(n int) kernels.Problem {
	var basis [8][8]float32 // by frequency, and then by place
	for u := range 8 {
		for x := range 8 {
			basis[u][x] = float32(math.Cos(float64((2*x+1)*u)*math.Pi/16) / 2)
		}
	}
	for x := range 8 {
		basis[0][x] /= math.Sqrt2
	}
	coefficients, pixels := sample.Ints[int16](sample.New(), 64*n, -100, 100), make([]uint8, 64*n)
	return kernels.Problem{
		N: n, Args: []any{&basis, coefficients, pixels}, Out: pixels,
		For: func(block int) {
			in, out := coefficients[64*block:], pixels[64*block:]
			var rows [8][8]float32
			for v := range 8 {
				for x := range 8 {
					for u := range 8 {
						rows[v][x] += float32(in[8*v+u]) * basis[u][x]
					}
				}
			}
			for y := range 8 {
				for x := range 8 {
					var sum float32
					for v := range 8 {
						sum += basis[v][y] * rows[v][x]
					}
					out[8*y+x] = uint8(min(max(sum+128.5, 0), 255))
				}
			}
		},
	}
}
