// This file holds the pairs of which one calls the standard library.

package spellings

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func abs(n int) kernels.Problem {
	in, out := floats(n * n)
	return pair(out,
		for1(n*n, func(i int) {
			v := in[i]
			if v < 0 {
				v = -v
			}
			out[i] = v
		}),
		for1(n*n, func(i int) { out[i] = float32(math.Abs(float64(in[i]))) }), in)
}

func copyRows(n int) kernels.Problem {
	in, out := floats(n * n)
	picked := sample.Ints[int32](sample.New(), n, 0, n)
	return pair(out,
		for1(n, func(y int) {
			from := int(picked[y])
			for x := range n {
				out[y*n+x] = in[from*n+x]
			}
		}),
		for1(n, func(y int) { copy(out[y*n:(y+1)*n], in[int(picked[y])*n:]) }), in, picked)
}

func count(n int) kernels.Problem {
	in, out := sample.Bits[uint8](sample.New(), n*n), make([]int32, n)
	return pair(out,
		for1(n, func(y int) {
			commas := 0
			for _, b := range in[y*n : (y+1)*n] {
				if b == ',' {
					commas++
				}
			}
			out[y] = int32(commas)
		}),
		for1(n, func(y int) { out[y] = int32(bytes.Count(in[y*n:(y+1)*n], []byte{','})) }), in)
}

func find(n int) kernels.Problem {
	in, out := sample.Bits[uint8](sample.New(), n*n), make([]int32, n)
	return pair(out,
		for1(n, func(y int) {
			out[y] = -1
			for x, b := range in[y*n : (y+1)*n] {
				if b == ',' {
					out[y] = int32(x)
					break
				}
			}
		}),
		for1(n, func(y int) { out[y] = int32(bytes.IndexByte(in[y*n:(y+1)*n], ',')) }), in)
}

func equal(n int) kernels.Problem {
	r := sample.New()
	before, same := sample.Bits[uint8](r, n*n), make([]bool, n)
	after := slices.Clone(before)
	for range n / 2 {
		after[r.IntN(n*n)]++
	}
	return pair(same,
		for1(n, func(y int) {
			for x := range n {
				if before[y*n+x] != after[y*n+x] {
					same[y] = false
					return
				}
			}
			same[y] = true
		}),
		for1(n, func(y int) { same[y] = bytes.Equal(before[y*n:(y+1)*n], after[y*n:(y+1)*n]) }), before, after)
}

func largest(n int) kernels.Problem {
	in, out := sample.Bits[int32](sample.New(), n*n), make([]int32, n)
	return pair(out,
		for1(n, func(y int) {
			best := in[y*n]
			for x := 1; x < n; x++ {
				if in[y*n+x] > best {
					best = in[y*n+x]
				}
			}
			out[y] = best
		}),
		for1(n, func(y int) { out[y] = slices.Max(in[y*n : (y+1)*n]) }), in)
}

func endian(n int) kernels.Problem {
	in, out := sample.Bits[uint8](sample.New(), 4*n*n), make([]uint32, n*n)
	return pair(out,
		for1(n*n, func(i int) {
			out[i] = uint32(in[4*i])<<24 | uint32(in[4*i+1])<<16 | uint32(in[4*i+2])<<8 | uint32(in[4*i+3])
		}),
		for1(n*n, func(i int) { out[i] = binary.BigEndian.Uint32(in[4*i:]) }), in)
}
