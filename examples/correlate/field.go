// This file turns an image into the grid of numbers that is correlated.

package main

import (
	"image"
	"math"
	"slices"
)

// maxFieldValues keeps plain Go's time to a second or two.
const maxFieldValues = 160_000

// A field is an image's brightness, shifted and scaled to mean 0 and variance 1.
type field struct {
	w, h    int
	values  []float32
	block   int  // each value stands for block x block pixels
	uniform bool // there is no variance to scale, and every value is 0
}

func newField(img image.RGBA64Image) field {
	size := img.Bounds().Size()
	f := field{w: size.X, h: size.Y, block: 1}
	for f.w*f.h > maxFieldValues {
		f.block++
		f.w, f.h = (size.X+f.block-1)/f.block, (size.Y+f.block-1)/f.block
	}
	levels := make([]float64, f.w*f.h)
	for i := range levels {
		corner := img.Bounds().Min.Add(image.Pt(i%f.w, i/f.w).Mul(f.block))
		block := image.Rect(0, 0, f.block, f.block).Add(corner)
		levels[i] = meanBrightness(img, block.Intersect(img.Bounds()))
	}

	f.values = make([]float32, len(levels))
	if f.uniform = slices.Min(levels) == slices.Max(levels); f.uniform {
		return f
	}
	mean, deviation := moments(levels)
	for i, level := range levels {
		f.values[i] = float32((level - mean) / deviation)
	}
	return f
}

// meanBrightness averages the luma (ITU-R BT.601) of the pixels in r, in
// arbitrary units. Transparent pixels lie over mid grey, where both black and
// white shapes stand out.
func meanBrightness(img image.RGBA64Image, r image.Rectangle) float64 {
	var sum int64
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			c := img.RGBA64At(x, y)
			sum += 299*int64(c.R) + 587*int64(c.G) + 114*int64(c.B) + 500*int64(0xffff-c.A)
		}
	}
	return float64(sum) / float64(r.Dx()*r.Dy())
}

func moments(s []float64) (mean, deviation float64) {
	for _, v := range s {
		mean += v
	}
	mean /= float64(len(s))
	var squares float64
	for _, v := range s {
		squares += (v - mean) * (v - mean)
	}
	return mean, math.Sqrt(squares / float64(len(s)))
}
