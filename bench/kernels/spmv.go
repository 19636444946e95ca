// This file holds the product of a vector and a sparse matrix in compressed rows.

package kernels

import "slices"

func spmv(n int) Problem {
	const band = 2000
	r := newRandom()
	starts := make([]int32, n+1)
	var columns []int32
	for row := range n {
		for range 4 + r.IntN(13) {
			columns = append(columns, int32(clamp(row+r.IntN(2*band)-band, 0, n-1)))
		}
		slices.Sort(columns[starts[row]:])
		starts[row+1] = int32(len(columns))
	}
	values := randomFloats(r, len(columns), -1, 1)
	x, y := randomFloats(r, n, -1, 1), make([]float32, n)
	return Problem{
		N: n, Args: []any{starts, columns, values, x, y}, Out: y,
		For: func(row int) {
			var sum float32
			for k := starts[row]; k < starts[row+1]; k++ {
				sum += values[k] * x[columns[k]]
			}
			y[row] = sum
		},
	}
}
