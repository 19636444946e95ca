// This file holds many orbits of the Lorenz system, by the midpoint method in float64.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

func lorenz(n int) Problem {
	steps, dt := 200, 0.005
	r := sample.New()
	start, end := make([]float64, n), make([]float64, n)
	for i := range start {
		start[i] = 20*r.Float64() - 10
	}
	return Problem{
		N: n, Args: []any{steps, &dt, start, end}, Out: end,
		For: func(i int) {
			x, y, z := start[i], 1.0, 20.0
			for range steps {
				dx, dy, dz := lorenzSlope(x, y, z)
				dx, dy, dz = lorenzSlope(x+dt/2*dx, y+dt/2*dy, z+dt/2*dz)
				x, y, z = x+dt*dx, y+dt*dy, z+dt*dz
			}
			end[i] = x + y + z
		},
	}
}

func lorenzSlope(x, y, z float64) (dx, dy, dz float64) {
	return 10 * (y - x), x*(28-z) - y, x*y - 8.0/3*z
}
