// This file checks the mathematics, from an image to its curve and plot.

package main

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func curveOf(t *testing.T, f field) []float64 {
	t.Helper()
	m, err := measure("auto", f)
	if err != nil {
		t.Fatal(err)
	}
	return m.curve
}

func noise(w, h int) *image.Gray {
	img := image.NewGray(image.Rect(0, 0, w, h))
	r := rand.New(rand.NewPCG(1, 2))
	for i := range img.Pix {
		img.Pix[i] = uint8(r.Uint32())
	}
	return img
}

// byDefinition visits every pair of values.
func byDefinition(f field) []float64 {
	curve := make([]float64, min(maxDistance, max(f.w, f.h)/2)+1)
	pairs := make([]float64, len(curve))
	for i, a := range f.values {
		for j, b := range f.values {
			if d := int(math.Hypot(float64(i%f.w-j%f.w), float64(i/f.w-j/f.w)) + 0.5); d < len(curve) {
				curve[d] += float64(a) * float64(b)
				pairs[d]++
			}
		}
	}
	for d := range curve {
		curve[d] /= pairs[d]
	}
	return curve
}

func TestCurveMatchesDefinition(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {2, 1}, {1, 9}, {23, 17}, {150, 3}, {3, 150}} {
		f := newField(noise(size.X, size.Y))
		got, want := curveOf(t, f), byDefinition(f)
		if len(got) != len(want) || !(largestDifference(got, want) < 1e-5) {
			t.Errorf("%v: got %v, want %v", size, got, want)
		}
	}
}

func TestLatticePeaksAtItsSpacing(t *testing.T) {
	corner := lattice().(*image.Gray).SubImage(image.Rect(10, 10, 74, 74)).(*image.Gray)
	curve := curveOf(t, newField(corner))
	if math.Abs(curve[0]-1) > 1e-5 {
		t.Errorf("correlation at distance 0 is %v, want 1", curve[0])
	}
	peak := slices.Index(curve, slices.Max(curve[latticeSpacing/2:latticeSpacing*3/2]))
	if peak < latticeSpacing-1 || peak > latticeSpacing+1 {
		t.Errorf("peak at %d, want about %d", peak, latticeSpacing)
	}
}

func TestLargeImagesAreAveraged(t *testing.T) {
	for _, c := range []struct{ w, h, block int }{{400, 400, 1}, {401, 401, 2}, {1, 400_000, 3}} {
		img := image.NewGray(image.Rect(0, 0, c.w, c.h))
		for i := range img.Pix {
			img.Pix[i] = 77
		}
		// Blocks cut off by the edge must not come out darker.
		if f := newField(img); f.block != c.block || len(f.values) > maxFieldValues || !f.uniform {
			t.Errorf("%v: block %d, %d values, uniform %v", c, f.block, len(f.values), f.uniform)
		}
	}
}

func TestFaintDetailSurvives(t *testing.T) {
	deep := image.NewGray16(image.Rect(0, 0, 2, 1))
	deep.SetGray16(1, 0, color.Gray16{Y: 1})
	blackOnClear := image.NewNRGBA(deep.Rect)
	blackOnClear.SetNRGBA(0, 0, color.NRGBA{A: 0xff})
	for _, img := range []image.RGBA64Image{deep, blackOnClear} {
		if got := newField(img).values; !slices.Equal(got, []float32{-1, 1}) {
			t.Errorf("%T: got %v, want [-1 1]", img, got)
		}
	}
}

func TestAxisTicks(t *testing.T) {
	a := newAxis(-30, 100, 1, 700, 0)
	if got, want := a.ticks(), []float64{-40, -20, 0, 20, 40, 60, 80, 100}; !slices.Equal(got, want) {
		t.Errorf("ticks are %v, want %v", got, want)
	}
	if got := a.pixel(0); got != 500 {
		t.Errorf("0 is at pixel %d, want 500", got)
	}
}

func TestFontCoversLabels(t *testing.T) {
	for _, char := range title + xLabel + yLabel + "-.0123456789" {
		if _, ok := glyphs[char]; !ok {
			t.Errorf("no glyph for %q", char)
		}
	}
}
