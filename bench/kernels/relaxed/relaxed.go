// Package relaxed holds the products of a matrix and a vector that a language model spends its time in,
// under //throng:relaxed and by hand with package simd/archsimd.
package relaxed

import (
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

// All lists the kernels. A size is the number of rows, which is rounded up to a multiple of four.
var All = []kernels.Kernel{
	{Name: "matvec", Kind: "float32", Size: 1024, New: matVec},
	{Name: "matvec8", Kind: "blocks of 32 int8", Size: 2048, New: matVec8},
}

const tolerance = 1e-4 // each contender adds in its own order

func matVec(rows int) kernels.Problem {
	rows, columns := (rows+3)&^3, 1024
	r := sample.New()
	w, x, y := sample.Floats(r, rows*columns, -1, 1), sample.Floats(r, columns, -1, 1), make([]float32, rows)
	//throng:relaxed
	product := func(i int) {
		var sum float32
		for j, v := range w[i*columns : (i+1)*columns] {
			sum += v * x[j]
		}
		y[i] = sum
	}
	return kernels.Problem{N: rows, For: product, ByHand: floatsByHand(y, w, x), Repeats: 20, Args: []any{w, x, y}, Out: y, Tolerance: tolerance}
}

// A block holds 32 numbers, each as a scale times a level from -127 to 127.
type block struct {
	scale  float32
	levels [32]int8
}

func matVec8(rows int) kernels.Problem {
	rows, blocks := (rows+3)&^3, 64
	r := sample.New()
	random := func() block { return block{r.Float32() / 127, [32]int8(sample.Ints[int8](r, 32, -127, 128))} }
	w, x, y := sample.Of(rows*blocks, random), sample.Of(blocks, random), make([]float32, rows)
	//throng:relaxed
	product := func(i int) {
		var sum float32
		for j, b := range w[i*blocks : (i+1)*blocks] {
			var dot int32
			for k, level := range b.levels {
				dot += int32(level) * int32(x[j].levels[k])
			}
			sum += float32(dot) * b.scale * x[j].scale
		}
		y[i] = sum
	}
	return kernels.Problem{N: rows, For: product, ByHand: blocksByHand(y, w, x), Repeats: 10, Args: []any{w, x, y}, Out: y, Tolerance: tolerance}
}
