package main

import (
	"context"
	"errors"
	"image"

	"github.com/throng/throng"
	"github.com/throng/throng/f32"
)

// reports is how often progress is shown.
const reports = 10

// simulate returns a picture of the plate. Nothing else leaves the device.
func simulate(ctx context.Context, dev *throng.Device, n, steps int, progress func(done int) error) (*image.RGBA, error) {
	now, next := make([]float32, n*n), make([]float32, n*n)
	img := image.NewRGBA(image.Rect(0, 0, n, n))
	m, err := dev.Map(throng.Scratch(now), throng.Scratch(next), throng.From(img.Pix))
	if err != nil {
		return nil, err
	}
	s := dev.NewStream(ctx)
	err = heat(s, now, n)
	for done := 1; done <= steps && err == nil; done++ {
		err = step(s, next, now, n)
		now, next = next, now
		if err == nil && done*reports/steps > (done-1)*reports/steps {
			if err = s.Wait(); err == nil {
				err = progress(done)
			}
		}
	}
	if err == nil {
		err = errors.Join(paint(s, img.Pix, now), s.Wait())
	}
	return img, errors.Join(err, m.Close())
}

// heat makes a ring and two spots hot.
func heat(q throng.Queue, plate []float32, n int) error {
	return q.For2(n, n, func(x, y int) {
		u, v := float32(x)/float32(n), float32(y)/float32(n)
		from := func(cu, cv float32) float32 { return f32.Sqrt((u-cu)*(u-cu) + (v-cv)*(v-cv)) }
		if f32.Abs(from(0.45, 0.5)-0.25) < 0.06 || from(0.85, 0.2) < 0.1 || from(0.8, 0.85) < 0.08 {
			plate[y*n+x] = 1
		}
	})
}

// step moves each cell towards the mean of its neighbours. The edges are insulated.
func step(q throng.Queue, next, now []float32, n int) error {
	return q.For2(n, n, func(x, y int) {
		at := func(x, y int) float32 { return now[min(max(y, 0), n-1)*n+min(max(x, 0), n-1)] }
		next[y*n+x] = 0.2 * (at(x, y) + at(x-1, y) + at(x+1, y) + at(x, y-1) + at(x, y+1))
	})
}

// paint goes from black through red and yellow to white.
func paint(q throng.Queue, pixels []uint8, plate []float32) error {
	return q.For(len(plate), func(i int) {
		for channel := range 3 {
			pixels[4*i+channel] = uint8(255 * min(max(4.5*plate[i]-float32(channel), 0), 1))
		}
		pixels[4*i+3] = 255
	})
}
