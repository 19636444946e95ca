// This file holds a 3x3 Gaussian blur of an image.RGBA, inside a fixed border.

package kernels

import (
	"image"
	"image/color"

	"github.com/throng/throng/bench/kernels/internal/sample"
)

func blur(side int) Problem {
	bounds := image.Rect(0, 0, side, side)
	src, dst := image.NewRGBA(bounds), image.NewRGBA(bounds)
	random := sample.New()
	for i := range src.Pix {
		src.Pix[i] = uint8(random.Uint32())
	}
	weights := [3][3]uint16{{1, 2, 1}, {2, 4, 2}, {1, 2, 1}}
	return Problem{
		Width: side - 2, N: side - 2, Args: []any{src.Stride, &weights, src.Pix, dst.Pix}, Out: dst.Pix,
		For2: func(x, y int) {
			var r, g, b, a uint16
			for j := range 3 {
				for i := range 3 {
					c, weight := src.RGBAAt(x+i, y+j), weights[j][i]
					r += weight * uint16(c.R)
					g += weight * uint16(c.G)
					b += weight * uint16(c.B)
					a += weight * uint16(c.A)
				}
			}
			dst.SetRGBA(x+1, y+1, color.RGBA{R: uint8(r / 16), G: uint8(g / 16), B: uint8(b / 16), A: uint8(a / 16)})
		},
	}
}
