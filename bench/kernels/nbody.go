// This file holds the gravitational pull on each body from all the others.

package kernels

import (
	"github.com/throng/throng/bench/kernels/internal/sample"
	"github.com/throng/throng/f32"
)

type body struct{ x, y, z, mass float32 }

func nbody(n int) Problem {
	const softening = 0.01
	r := sample.New()
	bodies := make([]body, n)
	for i := range bodies {
		bodies[i] = body{r.Float32(), r.Float32(), r.Float32(), r.Float32()}
	}
	pull := make([]float32, 3*n)
	return Problem{
		N: n, Args: []any{n, bodies, pull}, Out: pull,
		For: func(i int) {
			p := bodies[i]
			var ax, ay, az float32
			for _, q := range bodies {
				dx, dy, dz := q.x-p.x, q.y-p.y, q.z-p.z
				squared := dx*dx + dy*dy + dz*dz + softening
				s := q.mass / (squared * f32.Sqrt(squared))
				ax += dx * s
				ay += dy * s
				az += dz * s
			}
			pull[3*i], pull[3*i+1], pull[3*i+2] = ax, ay, az
		},
	}
}
