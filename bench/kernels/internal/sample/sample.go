// Package sample makes the kernels' data, the same on every run.
package sample

import (
	"math/rand/v2"
	"strings"
)

func New() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// Floats is uniform from lo up to hi.
func Floats(r *rand.Rand, n int, lo, hi float32) []float32 {
	return Of(n, func() float32 { return lo + (hi-lo)*r.Float32() })
}

// Doubles is uniform from lo up to hi.
func Doubles(r *rand.Rand, n int, lo, hi float64) []float64 {
	return Of(n, func() float64 { return lo + (hi-lo)*r.Float64() })
}

type integer interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32
}

// Ints is uniform from lo up to hi.
func Ints[T integer](r *rand.Rand, n, lo, hi int) []T {
	return Of(n, func() T { return T(lo + r.IntN(hi-lo)) })
}

// Bits is uniform over all of T.
func Bits[T integer](r *rand.Rand, n int) []T {
	return Of(n, func() T { return T(r.Uint32()) })
}

// Of collects n results of next.
func Of[T any](n int, next func() T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = next()
	}
	return s
}

var words = strings.Fields(`the a to of in for from after with user request response server client cache table index
	query row page file disk queue worker session token started stopped sent received opened closed retried
	failed error warning timeout time total GET PUT 200 404 503 /api/items /static/main.css`)

// Text is n lines of a log, each of fewest to most words and a newline.
// Padding follows it in memory, as in a column store, so that a peer may read a whole vector at its end.
func Text(r *rand.Rand, n, fewest, most int) string {
	var text []byte
	for range n {
		for range fewest + r.IntN(most-fewest+1) {
			text = append(append(text, words[r.IntN(len(words))]...), ' ')
		}
		text[len(text)-1] = '\n'
	}
	return string(append(text, make([]byte, 128)...))[:len(text)]
}

// Lines are those of Text.
func Lines(r *rand.Rand, n, fewest, most int) []string {
	return strings.Split(Text(r, n, fewest, most), "\n")[:n]
}
