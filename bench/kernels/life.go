// This file holds a generation of Conway's Game of Life on a torus.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

func life(side int) Problem {
	w, h := side, side
	cells, next := sample.Ints[uint8](sample.New(), w*h, 0, 2), make([]uint8, w*h)
	return Problem{
		Width: w, N: h, Repeats: 10, Args: []any{w, h, cells, next}, Out: next,
		For2: func(x, y int) {
			var neighbours uint8
			for dy := -1; dy <= 1; dy++ {
				for dx := -1; dx <= 1; dx++ {
					if dx != 0 || dy != 0 {
						neighbours += cells[(y+dy+h)%h*w+(x+dx+w)%w]
					}
				}
			}
			if neighbours == 3 || neighbours == 2 && cells[y*w+x] == 1 {
				next[y*w+x] = 1
			} else {
				next[y*w+x] = 0
			}
		},
	}
}
