// This file holds a rotation of an image, with bilinear sampling.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

func warp(side int) Problem {
	src, dst := sample.Floats(sample.New(), side*side, 0, 1), make([]float32, side*side)
	sin, cos := float32(0.28), float32(0.96)
	centre, last := float32(side)/2, float32(side-2)
	return Problem{
		Width: side, N: side, Args: []any{side, &sin, &cos, src, dst}, Out: dst,
		For2: func(x, y int) {
			dx, dy := float32(x)-centre, float32(y)-centre
			u := min(max(centre+cos*dx-sin*dy, 0), last)
			v := min(max(centre+sin*dx+cos*dy, 0), last)
			column, row := int(u), int(v)
			i := row*side + column
			top := lerp(src[i], src[i+1], u-float32(column))
			bottom := lerp(src[i+side], src[i+side+1], u-float32(column))
			dst[y*side+x] = lerp(top, bottom, v-float32(row))
		},
	}
}

func lerp(a, b, t float32) float32 { return a + (b-a)*t }
