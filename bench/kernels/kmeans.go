// This file holds the step of k-means that finds each point's nearest centre, as in Rodinia.

package kernels

import (
	"math"

	"github.com/throng/throng/bench/kernels/internal/sample"
)

func kMeans(n int) Problem {
	features, clusters := 34, 16
	r := sample.New()
	points, centres := sample.Floats(r, n*features, 0, 1), sample.Floats(r, clusters*features, 0, 1)
	nearest := make([]int32, n)
	return Problem{
		N: n, Args: []any{features, clusters, points, centres, nearest}, Out: nearest,
		For: func(i int) {
			point := points[i*features : (i+1)*features]
			best, least := 0, float32(math.MaxFloat32)
			for c := range clusters {
				if d := squaredDistance(point, centres[c*features:(c+1)*features]); d < least {
					best, least = c, d
				}
			}
			nearest[i] = int32(best)
		},
	}
}

func squaredDistance(a, b []float32) float32 {
	var sum float32
	for i := range a {
		d := a[i] - b[i]
		sum += d * d
	}
	return sum
}
