// This file holds the kernel, and averages its sums by distance.

package main

import (
	"math"

	"github.com/throng/throng"
)

// maxDistance bounds the displacements, whose number grows as its square.
const maxDistance = 60

// correlate returns, for each distance from 0 up, the mean product of all the
// pairs of values in f that lie that far apart, to the nearest whole number.
func correlate(dev *throng.Device, f field) ([]float64, error) {
	w, h := f.w, f.h
	radius := min(maxDistance, max(w, h)/2)
	reachX, reachY := min(radius, w-1), min(radius, h-1)

	// Zeros at both ends of each row add nothing to a sum, and let threads
	// that run side by side share one loop over neighbouring pixels.
	stride := w + 2*reachX
	padded := make([]float32, stride*h)
	for y := range h {
		copy(padded[y*stride+reachX:], f.values[y*w:(y+1)*w])
	}

	// One thread for each displacement with dy >= 0; the rest mirror those.
	columns, rows := 2*reachX+1, reachY+1
	sums := make([]float32, columns*rows)
	bins := make([]int32, columns*rows)
	err := dev.For2(columns, rows, func(column, dy int) {
		dx := column - reachX
		var sum float32
		for y := range h - dy {
			here := y*stride + reachX
			there := here + dy*stride + dx
			var rowSum float32 // summing by rows keeps the rounding error small
			for x := range w {
				rowSum += padded[here+x] * padded[there+x]
			}
			sum += rowSum
		}
		sums[dy*columns+column] = sum
		bins[dy*columns+column] = int32(math.Round(math.Sqrt(float64(dx*dx + dy*dy))))
	})
	if err != nil {
		return nil, err
	}

	curve := make([]float64, radius+1)
	pairs := make([]float64, radius+1)
	for i, bin := range bins {
		if int(bin) > radius {
			continue
		}
		dx, dy := i%columns-reachX, i/columns
		copies := 2.0 // the displacement and its mirror image
		if dy == 0 {
			copies = 1
		}
		curve[bin] += copies * float64(sums[i])
		pairs[bin] += copies * float64((w-max(dx, -dx))*(h-dy))
	}
	for bin := range curve {
		curve[bin] /= pairs[bin]
	}
	return curve, nil
}
