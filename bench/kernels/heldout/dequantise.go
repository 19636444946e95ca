// This file holds the scaling of a JPEG's coefficients by its quantisation table.

package heldout

import (
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

// dequantise rounds the number of coefficients up to whole blocks.
func dequantise(n int) kernels.Problem {
	n = (n + 63) &^ 63
	r := sample.New()
	table, levels, coefficients := sample.Ints[uint8](r, 64, 2, 100), sample.Ints[int16](r, n, -40, 40), make([]int16, n)
	return kernels.Problem{
		N: n, Args: []any{table, levels, coefficients}, Out: coefficients,
		For: func(i int) { coefficients[i] = levels[i] * int16(table[i%64]) },
	}
}
