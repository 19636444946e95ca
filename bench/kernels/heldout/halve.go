// This file holds the halving of a grey image, by the mean of each 2x2 square.

package heldout

import (
	"image"

	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func halve(side int) kernels.Problem {
	src, dst := image.NewGray(image.Rect(0, 0, 2*side, 2*side)), image.NewGray(image.Rect(0, 0, side, side))
	copy(src.Pix, sample.Bits[uint8](sample.New(), len(src.Pix)))
	return kernels.Problem{
		Width: side, N: side, Repeats: 10, Args: []any{side, src.Pix, dst.Pix}, Out: dst.Pix,
		For2: func(x, y int) {
			i := 2*y*src.Stride + 2*x
			sum := int(src.Pix[i]) + int(src.Pix[i+1]) + int(src.Pix[i+src.Stride]) + int(src.Pix[i+src.Stride+1])
			dst.Pix[y*dst.Stride+x] = uint8((sum + 2) / 4)
		},
	}
}
