// This file holds the kernel, which follows paths from the eye to the sky.

package main

import (
	"image"
	"image/color"

	"github.com/throng/throng"
	"github.com/throng/throng/f32"
)

const (
	maxBounces  = 10
	focalLength = 1 // in image widths
)

// render fills img, whose corner is at (0, 0), with the mean of several paths a pixel.
func render(dev *throng.Device, img *image.RGBA, scene *Scene, samples int) error {
	w, h := img.Rect.Dx(), img.Rect.Dy()
	forward := scene.Target.Sub(scene.Eye).Unit()
	right := forward.Cross(Vec{0, 1, 0}).Unit()
	down := forward.Cross(right)
	centre := forward.Scale(focalLength * float32(w))

	return dev.For2(w, h, func(x, y int) {
		random := NewRandom(uint32(y*w + x))
		var light Vec
		for range samples {
			u := float32(x-w/2) + random.Float()
			v := float32(y-h/2) + random.Float()
			dir := centre.Add(right.Scale(u)).Add(down.Scale(v)).Unit()
			light = light.Add(scene.Trace(Ray{scene.Eye, dir}, &random))
		}
		light = light.Scale(1 / float32(samples))
		img.SetRGBA(x, y, color.RGBA{encode(light.X), encode(light.Y), encode(light.Z), 0xff})
	})
}

// Trace returns the light that comes back along one random path starting with r.
func (s *Scene) Trace(r Ray, random *Random) Vec {
	share := Vec{1, 1, 1}
	for range maxBounces {
		hit, material, ok := s.Intersect(r)
		if !ok {
			return share.Mul(sky(r.Dir))
		}
		out, tint := s.Materials[material].Scatter(r.Dir, hit, random)
		r, share = Ray{hit.Point, out.Unit()}, share.Mul(tint)
	}
	return Vec{}
}

// encode turns an amount of light into a byte, with a gamma of 2.
func encode(light float32) uint8 { return uint8(255*f32.Sqrt(min(light, 1)) + 0.5) }
