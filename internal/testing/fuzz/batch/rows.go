package batch

// Data for kernels whose threads each work through many elements.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func (e *Env) random() *rand.Rand {
	e.data++
	return rand.New(rand.NewPCG(e.data, 2))
}

// Length returns that of a row, for each of n threads. It is often beside a multiple of a vector's.
func Length(e *Env, n int) int {
	r, most := e.random(), min(oracle.Scale(e.Run, 20_000, 500)/n, 400)
	if r.IntN(2) == 0 {
		return r.IntN(most + 1)
	}
	return min(max((1+r.IntN(3))<<r.IntN(8)+r.IntN(3)-1, 0), most)
}

// Starts returns where n rows of uneven length start, and where the last ends.
func Starts[T int | int32](e *Env, n int) []T {
	r, longest, starts := e.random(), Length(e, n), make([]T, n+1)
	spread := 1 + longest>>(2*r.IntN(4))
	for k := range n {
		starts[k+1] = starts[k] + T(longest-r.IntN(spread))
	}
	return place(e, starts)
}

// Split cuts a slice into rows.
func Split[T any, I int | int32](s []T, starts []I) (rows [][]T) {
	for k, end := range starts[1:] {
		rows = append(rows, s[starts[k]:end:end])
	}
	return rows
}

// Keys returns n integers below a limit, which may come in runs.
func Keys(e *Env, n, limit int) []int32 {
	r, keys := e.random(), make([]int32, n)
	run := 1 << (2 * r.IntN(3))
	for k := range keys {
		if keys[k] = keys[max(k-1, 0)]; r.IntN(run) == 0 {
			keys[k] = r.Int32N(int32(limit))
		}
	}
	return place(e, keys)
}

// Permutation returns the integers below n, in any order.
func Permutation(e *Env, n int) []int32 {
	order := make([]int32, n)
	for k, at := range e.random().Perm(n) {
		order[k] = int32(at)
	}
	return place(e, order)
}

// Many is Input for long rows, in which a NaN or an extreme would otherwise hide all else. So those are rare in most launches.
func Many[T throng.Number](e *Env, n int) []T {
	r := e.random()
	wild := oracle.Values[T](e.data, 200)
	usual := slices.DeleteFunc(slices.Clone(wild), func(x T) bool { return isFloat[T]() && !(math.Abs(float64(x)) < 1e4) })
	switch r.IntN(6) {
	case 0:
		usual = wild
	case 1:
		usual = []T{0, T(negativeZero), usual[0]}
	}
	return mix(e, n, usual, wild)
}

// Exact returns quarters up to 8, of which sums of products do not depend on their order. A few may be NaN or infinite.
func Exact[T float32 | float64](e *Env, n int) []T {
	usual := []T{T(negativeZero)}
	for k := -32; k <= 32; k++ {
		usual = append(usual, T(k)/4)
	}
	if e.random().IntN(8) == 0 {
		usual = usual[:1]
	}
	return mix(e, n, usual, []T{T(math.NaN()), T(math.Inf(1)), T(math.Inf(-1)), 0})
}

var negativeZero = math.Copysign(0, -1)

func isFloat[T throng.Number]() bool { return T(1)/2 != 0 }

func mix[T any](e *Env, n int, usual, rare []T) []T {
	r, s := e.random(), make([]T, n)
	for k := range s {
		s[k] = usual[r.IntN(len(usual))]
	}
	for range n / 400 * r.IntN(2) {
		s[r.IntN(n)] = rare[r.IntN(len(rare))]
	}
	return place(e, s)
}
