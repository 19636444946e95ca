// This file holds a step of the heat equation in a periodic cube, after PolyBench's heat-3d.

package heldout

import (
	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func heat(n int) kernels.Problem {
	u, next := sample.Floats(sample.New(), n*n*n, 0, 1), make([]float32, n*n*n)
	at := func(x, y, z int) float32 { return u[((z+n)%n*n+(y+n)%n)*n+(x+n)%n] }
	step := func(x, y, z int) {
		around := at(x-1, y, z) + at(x+1, y, z) + at(x, y-1, z) + at(x, y+1, z) + at(x, y, z-1) + at(x, y, z+1)
		next[(z*n+y)*n+x] = 0.25*at(x, y, z) + 0.125*around
	}
	return kernels.Problem{
		N: n, Repeats: 4, Args: []any{n, u, next}, Out: next,
		Call: func(q throng.Queue) error { return q.For3(n, n, n, step) },
		Loop: func(lo, hi int) {
			for z := lo; z < hi; z++ {
				for y := range n {
					for x := range n {
						around := at(x-1, y, z) + at(x+1, y, z) + at(x, y-1, z) + at(x, y+1, z) + at(x, y, z-1) + at(x, y, z+1)
						next[(z*n+y)*n+x] = 0.25*at(x, y, z) + 0.125*around
					}
				}
			}
		},
	}
}
