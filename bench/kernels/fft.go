// This file holds one stage of a radix-2 fast Fourier transform, with a thread for each butterfly.

package kernels

import (
	"math"
	"math/cmplx"

	"github.com/throng/throng/bench/kernels/internal/sample"
)

// fft rounds the number of butterflies up to whole blocks.
func fft(n int) Problem {
	half := 256
	n = (n + half - 1) / half * half
	r := sample.New()
	src := sample.Of(2*n, func() complex64 { return complex(r.Float32(), r.Float32()) })
	dst, twiddles := make([]complex64, 2*n), make([]complex64, half)
	for k := range twiddles {
		twiddles[k] = complex64(cmplx.Rect(1, -math.Pi*float64(k)/float64(half)))
	}
	return Problem{
		N: n, Repeats: 20, Args: []any{half, twiddles, src, dst}, Out: dst,
		For: func(i int) {
			k := i % half
			j := i/half*2*half + k
			a, b := src[j], src[j+half]*twiddles[k]
			dst[j], dst[j+half] = a+b, a-b
		},
	}
}
