// This file holds the Mandelbrot set, whose pixels take very different times.

package kernels

func mandelbrot(side int) Problem {
	limit, step := 256, 3/float32(side)
	counts := make([]int32, side*side)
	return Problem{
		Width: side, N: side, Args: []any{side, limit, &step, counts}, Out: counts,
		For2: func(x, y int) {
			counts[y*side+x] = int32(escapeTime(float32(x)*step-2, float32(y)*step-1.5, limit))
		},
	}
}

func escapeTime(cr, ci float32, limit int) int {
	var zr, zi float32
	for n := range limit {
		if zr*zr+zi*zi > 4 {
			return n
		}
		zr, zi = zr*zr-zi*zi+cr, 2*zr*zi+ci
	}
	return limit
}
