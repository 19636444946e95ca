// This file holds a row of the search for the cheapest path down a grid, as in Rodinia.

package heldout

import (
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func pathfinder(n int) kernels.Problem {
	r := sample.New()
	wall, above, costs := sample.Ints[int32](r, n, 0, 10), sample.Ints[int32](r, n, 0, 1000), make([]int32, n)
	return kernels.Problem{
		N: n, Repeats: 30, Args: []any{n, wall, above, costs}, Out: costs,
		For: func(i int) {
			least := above[i]
			if i > 0 && above[i-1] < least {
				least = above[i-1]
			}
			if i < n-1 && above[i+1] < least {
				least = above[i+1]
			}
			costs[i] = wall[i] + least
		},
	}
}
