// This file holds the diffusion coefficients of speckle-reducing anisotropic diffusion, as in Rodinia.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

func srad(side int) Problem {
	speckle := float32(0.05)
	img, coefficients := sample.Floats(sample.New(), side*side, 1, 2.7), make([]float32, side*side)
	at := func(x, y int) float32 { return img[clamp(y, 0, side-1)*side+clamp(x, 0, side-1)] }
	return Problem{
		Width: side, N: side, Args: []any{side, &speckle, img, coefficients}, Out: coefficients,
		For2: func(x, y int) {
			v := at(x, y)
			north, south, west, east := at(x, y-1)-v, at(x, y+1)-v, at(x-1, y)-v, at(x+1, y)-v
			gradient := (north*north + south*south + west*west + east*east) / (v * v)
			laplacian := (north + south + west + east) / v
			scale := 1 + 0.25*laplacian
			q := (0.5*gradient - 0.0625*laplacian*laplacian) / (scale * scale)
			c := 1 / (1 + (q-speckle)/(speckle*(1+speckle)))
			if c < 0 {
				c = 0
			} else if c > 1 {
				c = 1
			}
			coefficients[y*side+x] = c
		},
	}
}
