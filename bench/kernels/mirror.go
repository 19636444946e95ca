// This file holds the flip of an image from left to right.

package kernels

import (
	"image/color"

	"github.com/throng/throng/bench/kernels/internal/sample"
)

func mirror(side int) Problem {
	r := sample.New()
	src := sample.Of(side*side, func() color.RGBA {
		return color.RGBA{R: uint8(r.Uint32()), G: uint8(r.Uint32()), B: uint8(r.Uint32()), A: 255}
	})
	dst := make([]color.RGBA, side*side)
	return Problem{
		Width: side, N: side, Repeats: 30, Args: []any{side, src, dst}, Out: dst,
		For2: func(x, y int) { dst[y*side+side-1-x] = src[y*side+x] },
	}
}
