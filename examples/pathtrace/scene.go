// This file describes what is rendered, and finds what a ray meets.

package main

import (
	"math"

	"github.com/throng/throng/f32"
)

// A Scene is spheres under a sky, seen from Eye.
type Scene struct {
	Eye, Target Vec
	Spheres     []Sphere
	Materials   []Material
}

// A Sphere names its material by number, since the elements of a slice that
// goes to a device cannot be structs that hold interfaces.
type Sphere struct {
	Centre   Vec
	Radius   float32
	Material int32
}

// minDistance keeps a ray from meeting the surface that it has just left.
const minDistance = 2e-3

// Distance returns how far along r the sphere is first met.
func (s Sphere) Distance(r Ray) (t float32, ok bool) {
	toCentre := s.Centre.Sub(r.Origin)
	closest := toCentre.Dot(r.Dir)
	squared := closest*closest - toCentre.Dot(toCentre) + s.Radius*s.Radius
	if squared < 0 {
		return 0, false
	}
	halfChord := f32.Sqrt(squared)
	if t = closest - halfChord; t < minDistance {
		t = closest + halfChord
	}
	return t, t >= minDistance
}

// Intersect returns the first surface along r, and its material's number.
func (s *Scene) Intersect(r Ray) (hit Hit, material int32, ok bool) {
	nearest, index := float32(math.MaxFloat32), -1
	for i, sphere := range s.Spheres {
		if t, ok := sphere.Distance(r); ok && t < nearest {
			nearest, index = t, i
		}
	}
	if index < 0 {
		return Hit{}, 0, false
	}
	sphere := s.Spheres[index]
	hit.Point = r.At(nearest)
	hit.Normal = hit.Point.Sub(sphere.Centre).Unit()
	if hit.Inside = hit.Normal.Dot(r.Dir) > 0; hit.Inside {
		hit.Normal = hit.Normal.Scale(-1)
	}
	return hit, sphere.Material, true
}

// sky is the only light: pale at the horizon and blue above, with a broad sun.
func sky(dir Vec) Vec {
	height := f32.Sqrt(min(max(dir.Y+0.15, 0), 1))
	sun := max(dir.Dot(Vec{-0.6, 0.7, 0.39})-0.6, 0) * 5
	return Vec{0.9, 0.88, 0.85}.Scale(1 - height).
		Add(Vec{0.08, 0.25, 0.65}.Scale(height)).
		Add(Vec{1, 0.85, 0.6}.Scale(sun))
}

func stillLife() *Scene {
	s := &Scene{Eye: Vec{0, 1.9, 7.5}, Target: Vec{0, 0.7, 0}}
	add := func(centre Vec, radius float32, m Material) {
		s.Spheres = append(s.Spheres, Sphere{centre, radius, int32(len(s.Materials))})
		s.Materials = append(s.Materials, m)
	}
	const ground = 200
	add(Vec{0, -ground, 0}, ground, Tiles{Paint{Vec{0.7, 0.7, 0.68}}, Paint{Vec{0.2, 0.23, 0.28}}})
	place := func(x, z, radius float32, m Material) {
		add(Vec{x, f32.Sqrt((ground+radius)*(ground+radius)-x*x-z*z) - ground, z}, radius, m)
	}
	place(-2.2, -0.4, 1, Paint{Vec{0.75, 0.13, 0.1}})
	place(0, 0, 1, Glass{1.5})
	place(2.2, -0.4, 1, Metal{Vec{0.85, 0.85, 0.88}, 0})
	place(-2.1, 1.9, 0.35, Metal{Vec{0.9, 0.65, 0.25}, 0.2})
	place(-0.9, 2.4, 0.3, Paint{Vec{0.1, 0.3, 0.75}})
	place(0.8, 2.6, 0.25, Paint{Vec{0.85, 0.6, 0.08}})
	place(1.4, 1.8, 0.35, Glass{1.5})
	place(2.4, 1.4, 0.3, Paint{Vec{0.12, 0.55, 0.25}})
	return s
}
