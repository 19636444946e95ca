// This file holds four octaves of gradient noise, a kind of kernel that ISPC's examples have.

package heldout

import (
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

type lattice [256]int32

func (l *lattice) gradient(column, row int, dx, dy float32) float32 {
	hash := l[(int(l[column&255])+row)&255]
	if hash&1 != 0 {
		dx = -dx
	}
	if hash&2 != 0 {
		dy = -dy
	}
	return dx + dy
}

func (l *lattice) noise(x, y float32) float32 {
	column, row := int(x), int(y)
	dx, dy := x-float32(column), y-float32(row)
	top := lerp(l.gradient(column, row, dx, dy), l.gradient(column+1, row, dx-1, dy), ease(dx))
	bottom := lerp(l.gradient(column, row+1, dx, dy-1), l.gradient(column+1, row+1, dx-1, dy-1), ease(dx))
	return lerp(top, bottom, ease(dy))
}

func ease(t float32) float32       { return t * t * (3 - 2*t) }
func lerp(a, b, t float32) float32 { return a + (b-a)*t }

func noise(side int) kernels.Problem {
	var l lattice
	for i, v := range sample.New().Perm(len(l)) {
		l[i] = int32(v)
	}
	octaves, out := 4, make([]float32, side*side)
	return kernels.Problem{
		Width: side, N: side, Args: []any{side, octaves, &l, out}, Out: out,
		For2: func(x, y int) {
			sum, frequency, weight := float32(0), float32(0.13), float32(1)
			for range octaves {
				sum += weight * l.noise(float32(x)*frequency, float32(y)*frequency)
				frequency, weight = 2*frequency, weight/2
			}
			out[y*side+x] = sum
		},
	}
}
