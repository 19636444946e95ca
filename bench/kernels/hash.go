// This file holds rounds of integer hashing, with the mixing steps of MurmurHash3.

package kernels

import (
	"math/bits"

	"github.com/throng/throng/bench/kernels/internal/sample"
)

func hash(n int) Problem {
	rounds := 8
	r := sample.New()
	keys, digests := make([]uint32, n), make([]uint32, n)
	for i := range keys {
		keys[i] = r.Uint32()
	}
	return Problem{
		N: n, Args: []any{rounds, keys, digests}, Out: digests,
		For: func(i int) {
			h := keys[i]
			for round := range rounds {
				h = avalanche(bits.RotateLeft32(h, 13) + uint32(round))
			}
			digests[i] = h
		},
	}
}

func avalanche(h uint32) uint32 {
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h ^ h>>16
}
