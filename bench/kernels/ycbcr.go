// This file holds the last step of decoding a JPEG: from YCbCr with chroma at half the resolution to RGBA.

package kernels

import (
	"image"
	"image/color"

	"github.com/throng/throng/bench/kernels/internal/sample"
)

func yCbCr(h int) Problem {
	w, r := 2*h, sample.New()
	luma := sample.Bits[uint8](r, w*h)
	cb, cr := sample.Bits[uint8](r, w/2*((h+1)/2)), sample.Bits[uint8](r, w/2*((h+1)/2))
	dst := image.NewRGBA(image.Rect(0, 0, w, h))
	return Problem{
		Width: w, N: h, Args: []any{w, luma, cb, cr, dst.Pix}, Out: dst.Pix,
		For2: func(x, y int) {
			c := y/2*(w/2) + x/2
			r, g, b := color.YCbCrToRGB(luma[y*w+x], cb[c], cr[c])
			dst.SetRGBA(x, y, color.RGBA{R: r, G: g, B: b, A: 255})
		},
	}
}
