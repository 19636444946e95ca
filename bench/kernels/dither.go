// This file holds the ordered dithering of a grey image to black and white.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

func dither(side int) Problem {
	var thresholds [8][8]uint8 // Bayer's matrix
	for y := range 8 {
		for x := range 8 {
			for bit := range 3 {
				thresholds[y][x] |= uint8((x^y)>>bit&1<<1|y>>bit&1) << (6 - 2*bit)
			}
		}
	}
	src, dst := sample.Bits[uint8](sample.New(), side*side), make([]uint8, side*side)
	return Problem{
		Width: side, N: side, Args: []any{side, &thresholds, src, dst}, Out: dst,
		For2: func(x, y int) {
			if src[y*side+x] > thresholds[y%8][x%8] {
				dst[y*side+x] = 255
			} else {
				dst[y*side+x] = 0
			}
		},
	}
}
