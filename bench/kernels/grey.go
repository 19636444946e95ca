// This file holds the conversion of packed RGB to grey, as the mean of the channels.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

func grey(n int) Problem {
	rgb, out := sample.Bits[uint8](sample.New(), 3*n), make([]uint8, n)
	return Problem{
		N: n, Repeats: 5, Args: []any{rgb, out}, Out: out,
		For: func(i int) { out[i] = uint8((int(rgb[3*i]) + int(rgb[3*i+1]) + int(rgb[3*i+2])) / 3) },
	}
}
