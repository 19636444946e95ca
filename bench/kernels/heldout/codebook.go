// This file holds vector quantisation: the nearest code to each 4x4 patch of an image, by absolute differences.

package heldout

import (
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
	"github.com/throng/throng/f32"
)

type patch [16]float32

func (p *patch) distance(q *patch) (sum float32) {
	for i := range p {
		sum += f32.Abs(p[i] - q[i])
	}
	return sum
}

func codebook(n int) kernels.Problem {
	r := sample.New()
	random := func() patch { return patch(sample.Floats(r, len(patch{}), 0, 1)) }
	patches, codes, chosen := sample.Of(n, random), sample.Of(48, random), make([]uint8, n)
	return kernels.Problem{
		N: n, Args: []any{len(codes), codes, patches, chosen}, Out: chosen,
		For: func(i int) {
			best, least := 0, f32.Inf(1)
			for c := range codes {
				if d := patches[i].distance(&codes[c]); d < least {
					best, least = c, d
				}
			}
			chosen[i] = uint8(best)
		},
	}
}
