// This file holds the squared distance from a query to each of many image descriptors of 128 bytes.

package heldout

import (
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func descriptors(n int) kernels.Problem {
	length := 128
	r := sample.New()
	base, query, distances := sample.Bits[uint8](r, n*length), sample.Bits[uint8](r, length), make([]int32, n)
	return kernels.Problem{
		N: n, Args: []any{length, query, base, distances}, Out: distances,
		For: func(i int) {
			var sum int32
			for j, v := range base[i*length : (i+1)*length] {
				d := int32(v) - int32(query[j])
				sum += d * d
			}
			distances[i] = sum
		},
	}
}
