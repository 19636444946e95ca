// This file holds the price of European put options on a binomial tree, a kind of kernel that ISPC's examples have.

package kernels

import (
	"github.com/throng/throng/bench/kernels/internal/sample"
	"github.com/throng/throng/f32"
)

const treeSteps = 64

func binomial(n int) Problem {
	r := sample.New()
	spot, strike, years := sample.Floats(r, n, 5, 30), sample.Floats(r, n, 1, 100), sample.Floats(r, n, 0.25, 10)
	rate, volatility := float32(0.02), float32(0.3)
	price := make([]float32, n)
	return Problem{
		N: n, Args: []any{&rate, &volatility, spot, strike, years, price}, Out: price,
		Tolerance: 1e-3, // each contender has its own Exp, whose error every step compounds
		For: func(i int) {
			dt := years[i] / treeSteps
			up, growth := f32.Exp(volatility*f32.Sqrt(dt)), f32.Exp(rate*dt)
			p := (growth - 1/up) / (up - 1/up)
			rise, fall := p/growth, (1-p)/growth
			var values [treeSteps + 1]float32
			s := spot[i] * f32.Exp(-treeSteps*volatility*f32.Sqrt(dt))
			for j := range values {
				values[j] = max(strike[i]-s, 0)
				s *= up * up
			}
			for step := treeSteps; step > 0; step-- {
				for j := range step {
					values[j] = fall*values[j] + rise*values[j+1]
				}
			}
			price[i] = values[0]
		},
	}
}
