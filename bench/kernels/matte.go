// This file holds the drawing of one grey image over another, wherever its matte is opaque.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

func matte(n int) Problem {
	r := sample.New()
	sprite, canvas, alpha := sample.Bits[uint8](r, n), sample.Bits[uint8](r, n), make([]uint8, n)
	for i := 1; i < n; i++ {
		if alpha[i] = alpha[i-1]; r.IntN(12) == 0 {
			alpha[i] = uint8(r.Uint32())
		}
	}
	return Problem{
		N: n, Repeats: 30, Args: []any{sprite, alpha, canvas}, Out: canvas,
		For: func(i int) {
			if alpha[i] >= 128 {
				canvas[i] = sprite[i]
			}
		},
		Loop: func(lo, hi int) {
			for i := lo; i < hi; i++ {
				if alpha[i] >= 128 {
					canvas[i] = sprite[i]
				}
			}
		},
	}
}
