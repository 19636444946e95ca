// This file holds the pairs that find the same elements in two ways.

package spellings

import (
	"math/bits"

	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func subslice(n int) kernels.Problem {
	in, out := sample.Ints[int32](sample.New(), n*n, -100, 100), make([]int32, n)
	return pair(out,
		for1(n, func(y int) {
			var sum int32
			for x := 0; x < n; x++ {
				sum += in[y*n+x]
			}
			out[y] = sum
		}),
		for1(n, func(y int) {
			var sum int32
			for _, v := range in[y*n : (y+1)*n] {
				sum += v
			}
			out[y] = sum
		}), in)
}

func wrap(n int) kernels.Problem {
	in, out := floats(n * n)
	return pair(out,
		for2(n, n, func(x, y int) {
			left, below := x-1, y+1
			if left < 0 {
				left = n - 1
			}
			if below == n {
				below = 0
			}
			out[y*n+x] = in[y*n+left] + in[below*n+x]
		}),
		for2(n, n, func(x, y int) { out[y*n+x] = in[y*n+(x+n-1)%n] + in[(y+1)%n*n+x] }), in)
}

func ring(side int) kernels.Problem {
	n, delay := 1<<bits.Len(uint(side*side-1)), 1234
	in, out := floats(n)
	return pair(out,
		for1(n, func(i int) { out[i] = in[i] + in[(i+delay)&(n-1)] }),
		for1(n, func(i int) { out[i] = in[i] + in[(i+delay)%n] }), in)
}

func edge(n int) kernels.Problem {
	in, out := floats(n * n)
	return pair(out,
		for2(n, n, func(x, y int) { out[y*n+x] = in[y*n+min(x+1, n-1)] - in[y*n+max(x-1, 0)] }),
		for2(n, n, func(x, y int) {
			left, right := x, x
			if x > 0 {
				left--
			}
			if x < n-1 {
				right++
			}
			out[y*n+x] = in[y*n+right] - in[y*n+left]
		}), in)
}

func repeat(side int) kernels.Problem {
	n := side * side / 2
	in, out := floats(2 * n)
	return pair(out,
		for1(n, func(i int) { out[2*i], out[2*i+1] = in[i], in[i] }),
		for1(2*n, func(i int) { out[i] = in[i/2] }), in)
}

func quarter(n int) kernels.Problem {
	in, out := floats(n * n)
	return pair(out,
		for1(n*n, func(i int) { out[i] = in[i] * in[i>>2] }),
		for1(n*n, func(i int) { out[i] = in[i] * in[i/4] }), in)
}

func backwards(side int) kernels.Problem {
	n := side * side
	in, out := floats(n)
	return pair(out,
		for1(n, func(i int) { out[i] = in[n-1-i] }),
		for1(n, func(i int) { out[n-1-i] = in[i] }), in)
}

func transpose(n int) kernels.Problem {
	in, out := floats(n * n)
	return pair(out,
		for2(n, n, func(x, y int) { out[y*n+x] = in[x*n+y] }),
		for2(n, n, func(x, y int) { out[x*n+y] = in[y*n+x] }), in)
}

func narrowIndices(n int) kernels.Problem {
	in, out := floats(n * n)
	w := int32(n)
	return pair(out,
		for2(n-1, n-1, func(x, y int) {
			i := y*n + x
			out[i] = in[i+1] - in[i+n]
		}),
		for2(n-1, n-1, func(x, y int) {
			i := int32(y)*w + int32(x)
			out[i] = in[i+1] - in[i+w]
		}), in)
}
