// This file gives each thread random numbers of its own.

package main

import (
	"math"

	"github.com/throng/throng/f32"
)

// A Random is O'Neill's PCG generator in its 32-bit form (RXS-M-XS), which
// suits vector lanes better than the 128 bits of math/rand/v2's.
type Random struct{ state uint32 }

// NewRandom scrambles the seed, so that neighbouring pixels get unrelated numbers.
func NewRandom(seed uint32) Random {
	r := Random{seed}
	return Random{r.next()}
}

func (r *Random) next() uint32 {
	r.state = r.state*747796405 + 2891336453
	word := (r.state>>(r.state>>28+4) ^ r.state) * 277803737
	return word>>22 ^ word
}

// Float returns a number in [0, 1).
func (r *Random) Float() float32 { return float32(r.next()>>8) / (1 << 24) }

// Direction returns a point spread evenly over the unit sphere.
func (r *Random) Direction() Vec {
	z, angle := 2*r.Float()-1, 2*math.Pi*r.Float()
	radius := f32.Sqrt(1 - z*z)
	return Vec{radius * f32.Cos(angle), radius * f32.Sin(angle), z}
}
