// This file checks the geometry, the optics and a small rendering.

package main

import (
	"bytes"
	"errors"
	"image"
	"testing"

	"github.com/throng/throng"
)

func near(a, b Vec, tolerance float32) bool {
	d := a.Sub(b)
	return d.Dot(d) <= tolerance*tolerance
}

func TestIntersect(t *testing.T) {
	scene := Scene{Spheres: []Sphere{{Vec{0, 0, 9}, 1, 7}, {Vec{0, 0, 5}, 1, 8}}}
	for _, c := range []struct {
		origin   Vec
		hit      Hit
		material int32
		ok       bool
	}{
		{Vec{0, 0, 0}, Hit{Vec{0, 0, 4}, Vec{0, 0, -1}, false}, 8, true},
		{Vec{0, 0, 9}, Hit{Vec{0, 0, 10}, Vec{0, 0, -1}, true}, 7, true},
		{origin: Vec{0, 2, 0}},
		{origin: Vec{0, 0, 10}},
	} {
		hit, material, ok := scene.Intersect(Ray{c.origin, Vec{0, 0, 1}})
		if hit != c.hit || material != c.material || ok != c.ok {
			t.Errorf("got %v, %d, %v, want %+v", hit, material, ok, c)
		}
	}
}

func TestGlass(t *testing.T) {
	random := NewRandom(1)
	glass, in, up := Glass{4.0 / 3}, Vec{0.8, -0.6, 0}, Vec{0, 1, 0}
	refracted := 0
	for range 1000 {
		if out, _ := glass.Scatter(in, Hit{Normal: up}, &random); near(out, Vec{0.6, -0.8, 0}, 1e-5) {
			refracted++
		}
	}
	if refracted < 950 || refracted > 990 {
		t.Errorf("%d of 1000 rays follow Snell's law, want about 970", refracted)
	}
	if out, _ := glass.Scatter(in, Hit{Normal: up, Inside: true}, &random); !near(out, Vec{0.8, 0.6, 0}, 1e-5) {
		t.Errorf("past the critical angle the ray leaves along %v, want it reflected", out)
	}
}

func TestDirectionsAreEven(t *testing.T) {
	const n = 10000
	var mean, squares Vec
	for seed := range uint32(n) {
		random := NewRandom(seed)
		d := random.Direction()
		mean, squares = mean.Add(d.Scale(1.0/n)), squares.Add(d.Mul(d).Scale(3.0/n))
	}
	if !near(mean, Vec{}, 0.03) || !near(squares, Vec{1, 1, 1}, 0.05) {
		t.Errorf("mean %v and scaled variance %v, want 0 and 1", mean, squares)
	}
}

func TestRender(t *testing.T) {
	var images [2]*image.RGBA
	for i := range images {
		dev, err := throng.Open("auto")
		if err != nil {
			t.Fatal(err)
		}
		images[i] = image.NewRGBA(image.Rect(0, 0, 48, 27))
		if err := errors.Join(render(dev, images[i], stillLife(), 16), dev.Close()); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(images[0].Pix, images[1].Pix) {
		t.Error("two renderings differ")
	}
	if c := images[0].RGBAAt(10, 11); c.R/3*2 < c.G || c.R < 100 {
		t.Errorf("the red sphere is %v", c)
	}
}
