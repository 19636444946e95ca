// This file holds the product of two square matrices, a tile at a time in shared memory.

package kernels

import (
	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

const tile = 16

type square [tile][tile]float32

// tiled rounds the side up to whole tiles.
func tiled(side int) Problem {
	tiles := (side + tile - 1) / tile
	n := tiles * tile
	r := sample.New()
	a, b, c := sample.Floats(r, n*n, -1, 1), sample.Floats(r, n*n, -1, 1), make([]float32, n*n)
	return Problem{
		Width: tiles, N: tiles, Group: [2]int{tile, tile}, Args: []any{n, a, b, c}, Out: c,
		Thread: func(t throng.Thread) {
			left, right := throng.Shared[square](t), throng.Shared[square](t)
			at, in := t.Global(), t.Local()
			var sum float32
			for k := 0; k < n; k += tile {
				left[in.Y][in.X] = a[at.Y*n+k+in.X]
				right[in.Y][in.X] = b[(k+in.Y)*n+at.X]
				t.Barrier()
				for j := range tile {
					sum += left[in.Y][j] * right[j][in.X]
				}
				t.Barrier()
			}
			c[at.Y*n+at.X] = sum
		},
		For2: func(column, row int) {
			var left, right, sums square
			for k := 0; k < n; k += tile {
				for y := range tile {
					left[y] = [tile]float32(a[(row*tile+y)*n+k:])
					right[y] = [tile]float32(b[(k+y)*n+column*tile:])
				}
				for y := range tile {
					for x := range tile {
						sum := sums[y][x]
						for j := range tile {
							sum += left[y][j] * right[j][x]
						}
						sums[y][x] = sum
					}
				}
			}
			for y := range tile {
				copy(c[(row*tile+y)*n+column*tile:], sums[y][:])
			}
		},
	}
}
