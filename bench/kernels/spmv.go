// This file holds the product of a vector and a sparse matrix in compressed rows.

package kernels

import (
	"slices"

	"github.com/throng/throng/bench/kernels/internal/sample"
)

func spmv(n int) Problem {
	const band = 2000
	r := sample.New()
	starts := make([]int32, n+1)
	var columns []int32
	for row := range n {
		for range 4 + r.IntN(13) {
			columns = append(columns, int32(clamp(row+r.IntN(2*band)-band, 0, n-1)))
		}
		slices.Sort(columns[starts[row]:])
		starts[row+1] = int32(len(columns))
	}
	values := sample.Floats(r, len(columns), -1, 1)
	x, y := sample.Floats(r, n, -1, 1), make([]float32, n)
	return Problem{
		N: n, Args: []any{starts, columns, values, x, y}, Out: y,
		For: func(row int) {
			var sum float32
			for k := starts[row]; k < starts[row+1]; k++ {
				sum += values[k] * x[columns[k]]
			}
			y[row] = sum
		},
		Loop: func(lo, hi int) { multiplyRows(y[lo:hi], starts[lo:], columns, values, x) },
	}
}

func multiplyRows(y []float32, starts, columns []int32, values, x []float32) {
	for row := range y {
		var sum float32
		for k := starts[row]; k < starts[row+1]; k++ {
			sum += values[k] * x[columns[k]]
		}
		y[row] = sum
	}
}
