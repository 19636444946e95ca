// This file draws the curve, with its axes and labels.

package main

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"strconv"
)

const (
	title  = "TWO-POINT CORRELATION"
	xLabel = "DISTANCE (PIXELS)"
	yLabel = "CORRELATION"
)

var (
	ink        = color.RGBA{0x30, 0x30, 0x30, 0xff}
	gridColor  = color.RGBA{0xe0, 0xe0, 0xe0, 0xff}
	curveColor = color.RGBA{0x1f, 0x6f, 0xc4, 0xff}
)

// plot draws a curve whose points lie spacing pixels of the image apart.
func plot(curve []float64, spacing int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, 900, 560))
	frame := image.Rect(110, 60, 860, 480)
	fill(img, img.Rect, color.White)

	xs := newAxis(0, float64(max(len(curve)-1, 1)*spacing), 1, frame.Min.X, frame.Max.X)
	ys := newAxis(min(slices.Min(curve), 0), max(slices.Max(curve), 1), 0.1, frame.Max.Y, frame.Min.Y)
	for _, v := range xs.ticks() {
		x, label := xs.pixel(v), strconv.FormatFloat(v, 'f', 0, 64)
		fill(img, image.Rect(x, frame.Min.Y, x+1, frame.Max.Y), gridColor)
		fill(img, image.Rect(x, frame.Max.Y, x+1, frame.Max.Y+7), ink)
		write(img, image.Pt(x, frame.Max.Y+22), label, across)
	}
	for _, v := range ys.ticks() {
		y, label := ys.pixel(v), strconv.FormatFloat(v, 'f', 1, 64)
		fill(img, image.Rect(frame.Min.X, y, frame.Max.X, y+1), gridColor)
		fill(img, image.Rect(frame.Min.X-7, y, frame.Min.X, y+1), ink)
		write(img, image.Pt(frame.Min.X-14-textWidth(label)/2, y), label, across)
	}
	fill(img, image.Rect(frame.Min.X, ys.pixel(0), frame.Max.X, ys.pixel(0)+1), ink)
	fill(img, image.Rect(frame.Min.X, frame.Max.Y, frame.Max.X, frame.Max.Y+1), ink)
	fill(img, image.Rect(frame.Min.X, frame.Min.Y, frame.Min.X+1, frame.Max.Y), ink)

	middle := frame.Min.Add(frame.Max).Div(2)
	write(img, image.Pt(middle.X, 30), title, across)
	write(img, image.Pt(middle.X, frame.Max.Y+54), xLabel, across)
	write(img, image.Pt(26, middle.Y), yLabel, upward)

	var last image.Point
	for i, v := range curve {
		p := image.Pt(xs.pixel(float64(i*spacing)), ys.pixel(v))
		if i > 0 {
			line(img, last, p)
		}
		fill(img, image.Rect(-3, -3, 3, 3).Add(p), curveColor)
		last = p
	}
	return img
}

// An axis maps the values from lo to hi onto the pixels from start to end.
type axis struct {
	lo, hi, step float64
	start, end   int
}

// newAxis rounds lo down to a tick. There are about ten ticks at most, spaced
// by 1, 2 or 5 times a power of ten, and no closer than finest.
func newAxis(lo, hi, finest float64, start, end int) axis {
	step := finest
	for i := 0; (hi-lo)/step > 10; i++ {
		step *= [...]float64{2, 2.5, 2}[i%3]
	}
	return axis{math.Floor(lo/step) * step, hi, step, start, end}
}

func (a axis) pixel(v float64) int {
	return a.start + int(math.Round((v-a.lo)/(a.hi-a.lo)*float64(a.end-a.start)))
}

func (a axis) ticks() []float64 {
	var ticks []float64
	for i := int(math.Round(a.lo / a.step)); float64(i) <= a.hi/a.step+1e-6; i++ {
		ticks = append(ticks, float64(i)*a.step)
	}
	return ticks
}

func line(img *image.RGBA, from, to image.Point) {
	d := to.Sub(from)
	steps := max(d.X, -d.X, d.Y, -d.Y)
	for i := range steps {
		fill(img, image.Rect(-1, -1, 1, 1).Add(from.Add(d.Mul(i).Div(steps))), curveColor)
	}
}

func fill(img *image.RGBA, r image.Rectangle, c color.Color) {
	draw.Draw(img, r, image.NewUniform(c), image.Point{}, draw.Src)
}
