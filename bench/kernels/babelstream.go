// This file holds the five operations that BabelStream times, in float64.

package kernels

import (
	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func streams(n int) (a, b, c []float64) {
	r := sample.New()
	a, b, c = make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range a {
		a[i], b[i], c[i] = r.Float64(), r.Float64(), r.Float64()
	}
	return a, b, c
}

const streamScalar = 0.4

func streamCopy(n int) Problem {
	a, _, c := streams(n)
	return Problem{N: n, Args: []any{a, c}, Out: c, Traffic: 16 * n, For: func(i int) { c[i] = a[i] }}
}

func streamMul(n int) Problem {
	_, b, c := streams(n)
	return Problem{N: n, Args: []any{b, c}, Out: b, Traffic: 16 * n, For: func(i int) { b[i] = streamScalar * c[i] }}
}

func streamAdd(n int) Problem {
	a, b, c := streams(n)
	return Problem{N: n, Args: []any{a, b, c}, Out: c, Traffic: 24 * n, For: func(i int) { c[i] = a[i] + b[i] }}
}

func streamTriad(n int) Problem {
	a, b, c := streams(n)
	return Problem{N: n, Args: []any{a, b, c}, Out: a, Traffic: 24 * n, For: func(i int) { a[i] = b[i] + streamScalar*c[i] }}
}

// streamDot leaves a sum for each group, which a host would add up.
func streamDot(n int) Problem {
	const groups, threads = 1024, 256
	a, b, _ := streams(n)
	sums := make([]float64, groups)
	return Problem{
		Width: groups, N: 1, Group: [2]int{threads, 1}, Args: []any{n, a, b, sums}, Out: sums, Traffic: 16 * n,
		Tolerance: 1e-12, // each contender adds a group's terms in its own order
		Thread: func(t throng.Thread) {
			var sum float64
			for i := t.Global().X; i < n; i += groups * threads {
				sum += a[i] * b[i]
			}
			sum = throng.GroupReduce(t, sum, func(x, y float64) float64 { return x + y })
			if t.Local().X == 0 {
				sums[t.Group().X] = sum
			}
		},
		For2: func(group, _ int) {
			var sum float64
			for first := group * threads; first < n; first += groups * threads {
				for i := first; i < min(first+threads, n); i++ {
					sum += a[i] * b[i]
				}
			}
			sums[group] = sum
		},
	}
}
