// This file holds the pairs that divide their work among threads in two ways.

package spellings

import (
	"github.com/throng/throng"
	"github.com/throng/throng/algo"
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func flat(n int) kernels.Problem {
	in, out := floats(n * n)
	across, down := in[:n], in[n:2*n]
	return pair(out,
		for2(n, n, func(x, y int) { out[y*n+x] = in[y*n+x] * across[x] * down[y] }),
		for1(n*n, func(i int) { out[i] = in[i] * across[i%n] * down[i/n] }), in)
}

func axes(n int) kernels.Problem {
	in, out := floats(n * n)
	return pair(out,
		for2(n, n, func(column, row int) { out[row*n+column] = in[row*n+column] + in[column] }),
		for2(n, n, func(row, column int) { out[row*n+column] = in[row*n+column] + in[column] }), in)
}

func rowLoop(n int) kernels.Problem {
	in, out := floats(n * n)
	return pair(out,
		for2(n, n, func(x, y int) { out[y*n+x] = in[y*n+x] * in[y] }),
		for1(n, func(y int) {
			for x := range n {
				out[y*n+x] = in[y*n+x] * in[y]
			}
		}), in)
}

func narrow(n int) kernels.Problem {
	frames := n * n / 8
	in, out := floats(8 * frames)
	gains := in[:8]
	return pair(out,
		for1(8*frames, func(i int) { out[i] = in[i] * gains[i%8] }),
		for2(8, frames, func(channel, frame int) { out[8*frame+channel] = in[8*frame+channel] * gains[channel] }), in)
}

func border(n int) kernels.Problem {
	in, out := floats(n * n)
	smooth := func(i int) { out[i] = (in[i-n] + in[i-1] + in[i+1] + in[i+n]) / 4 }
	return pair(out,
		for2(n-2, n-2, func(x, y int) { smooth((y+1)*n + x + 1) }),
		for2(n, n, func(x, y int) {
			if x == 0 || y == 0 || x == n-1 || y == n-1 {
				return
			}
			smooth(y*n + x)
		}), in)
}

func total(n int) kernels.Problem {
	in, out := sample.Ints[int32](sample.New(), n*n, -100, 100), make([]int32, 1)
	reduction := kernels.Problem{
		Call: func(q throng.Queue) error {
			sum, err := algo.Sum(q, len(in), func(i int) int32 { return in[i] })
			out[0] += sum
			return err
		},
		Plain: func() {
			for _, v := range in {
				out[0] += v
			}
		},
	}
	p := pair(out, reduction, for1(len(in), func(i int) { throng.AtomicAdd(&out[0], in[i]) }), in)
	p.Args = []any{in} // the reduction's result is on the host
	return p
}
