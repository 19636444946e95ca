// This file holds a ray marcher that shades spheres on a floor.

package kernels

import "github.com/throng/throng/f32"

type vec struct{ x, y, z float32 }

func (a vec) add(b vec) vec       { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) sub(b vec) vec       { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) scale(s float32) vec { return vec{a.x * s, a.y * s, a.z * s} }
func (a vec) length() float32     { return f32.Sqrt(a.x*a.x + a.y*a.y + a.z*a.z) }

type sphere struct {
	centre vec
	radius float32
}

func (s sphere) distance(p vec) float32 { return p.sub(s.centre).length() - s.radius }

type scene struct{ spheres []sphere }

func (s *scene) distance(p vec) float32 {
	d := p.y + 1
	for _, sphere := range s.spheres {
		d = min(d, sphere.distance(p))
	}
	return d
}

// shade lights the first surface along dir by the slope of the distance
// towards the lamp, and is 0 where there is none.
func (s *scene) shade(dir vec) float32 {
	const maxSteps, near, far = 64, 0.002, 20
	var t float32
	for range maxSteps {
		p := dir.scale(t)
		d := s.distance(p)
		if d < near {
			return max(0.1, 100*(s.distance(p.add(vec{0.0048, 0.0064, -0.006}))-d))
		}
		if t += d; t > far {
			break
		}
	}
	return 0
}

func rayMarch(side int) Problem {
	world := &scene{[]sphere{{vec{0, 0, 5}, 1}, {vec{-1.6, -0.4, 4}, 0.6}, {vec{1.3, -0.6, 3.5}, 0.4}, {vec{2, 1, 8}, 2}}}
	step := 1 / float32(side)
	pixels := make([]float32, side*side)
	return Problem{
		Width: side, N: side, Args: []any{side, len(world.spheres), world.spheres, pixels}, Out: pixels,
		For2: func(x, y int) {
			dir := vec{float32(x)*step - 0.5, 0.5 - float32(y)*step, 1}
			pixels[y*side+x] = world.shade(dir.scale(1 / dir.length()))
		},
	}
}
