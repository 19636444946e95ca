// This file holds the maximum of each row of a matrix.

package kernels

import (
	"slices"

	"github.com/throng/throng/bench/kernels/internal/sample"
)

func rowMax(n int) Problem {
	width := 333
	values, peaks := sample.Floats(sample.New(), n*width, -100, 100), make([]float32, n)
	return Problem{
		N: n, Repeats: 10, Args: []any{width, values, peaks}, Out: peaks,
		For: func(i int) { peaks[i] = slices.Max(values[i*width : (i+1)*width]) },
	}
}
