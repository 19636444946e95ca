// This file holds the pairs that see the same memory as two types.

package spellings

import (
	"image"
	"image/color"
	"slices"

	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
	"github.com/throng/throng/f32"
)

type vector struct{ x, y, z float32 }

func (v vector) scaled(by float32) vector { return vector{v.x * by, v.y * by, v.z * by} }
func (v vector) length() float32          { return f32.Sqrt(v.x*v.x + v.y*v.y + v.z*v.z) }

func fields(side int) kernels.Problem {
	n := side * side
	in, out := floats(3 * n)
	vectors, units := view[vector](in), view[vector](out)
	return pair(out,
		for1(n, func(i int) {
			x, y, z := in[3*i], in[3*i+1], in[3*i+2]
			by := 1 / f32.Sqrt(x*x+y*y+z*z)
			out[3*i], out[3*i+1], out[3*i+2] = x*by, y*by, z*by
		}),
		for1(n, func(i int) { units[i] = vectors[i].scaled(1 / vectors[i].length()) }), in)
}

func arrays(side int) kernels.Problem {
	n := side * side
	in, out := sample.Floats(sample.New(), 8*n, -2, 2), make([]float32, n)
	eights := view[[8]float32](in)
	return pair(out,
		for1(n, func(i int) {
			var sum float32
			for k := range 8 {
				sum += in[8*i+k] * in[8*i+k]
			}
			out[i] = sum
		}),
		for1(n, func(i int) {
			var sum float32
			for _, v := range eights[i] {
				sum += v * v
			}
			out[i] = sum
		}), in)
}

func rows(n int) kernels.Problem {
	in, out := floats(n * n)
	src, dst := slices.Collect(slices.Chunk(in, n)), slices.Collect(slices.Chunk(out, n))
	return pair(out,
		for2(n-1, n-1, func(x, y int) { out[y*n+x] = in[y*n+x] + in[y*n+x+1] + in[(y+1)*n+x] }),
		for2(n-1, n-1, func(x, y int) { dst[y][x] = src[y][x] + src[y][x+1] + src[y+1][x] }), in)
}

func complexes(side int) kernels.Problem {
	n := side * side
	in, out := floats(2 * n)
	z, w := view[complex64](in), view[complex64](out)
	return pair(out,
		for1(n, func(i int) { out[2*i], out[2*i+1] = in[2*i]-in[2*i+1], in[2*i+1]+in[2*i] }),
		for1(n, func(i int) { w[i] = z[i] + complex(-imag(z[i]), real(z[i])) }), in)
}

func pixels(n int) kernels.Problem {
	src, dst := image.NewRGBA(image.Rect(0, 0, n, n)), image.NewRGBA(image.Rect(0, 0, n, n))
	copy(src.Pix, sample.Bits[uint8](sample.New(), len(src.Pix)))
	return pair(dst.Pix,
		for2(n, n, func(x, y int) {
			i := y*src.Stride + 4*x
			dst.Pix[i], dst.Pix[i+1], dst.Pix[i+2], dst.Pix[i+3] = 255-src.Pix[i], 255-src.Pix[i+1], 255-src.Pix[i+2], src.Pix[i+3]
		}),
		for2(n, n, func(x, y int) {
			c := src.RGBAAt(x, y)
			dst.SetRGBA(x, y, color.RGBA{R: 255 - c.R, G: 255 - c.G, B: 255 - c.B, A: c.A})
		}), src.Pix)
}
