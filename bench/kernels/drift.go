// This file holds a step of particles in a wind, with a thread for each of a particle's coordinates.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

func drift(n int) Problem {
	axes, dt := 3, float32(0.01)
	r := sample.New()
	wind, velocity, position := sample.Floats(r, axes, -1, 1), sample.Floats(r, n*axes, -1, 1), sample.Floats(r, n*axes, 0, 100)
	return Problem{
		Width: axes, N: n, Repeats: 30, Args: []any{axes, &dt, wind, velocity, position}, Out: position,
		For2: func(axis, i int) { position[i*axes+axis] += (velocity[i*axes+axis] + wind[axis]) * dt },
		Loop: func(lo, hi int) {
			for i := lo; i < hi; i++ {
				for axis := range axes {
					position[i*axes+axis] += (velocity[i*axes+axis] + wind[axis]) * dt
				}
			}
		},
	}
}
