// This file holds the Black-Scholes price of European call options.

package kernels

import (
	"github.com/throng/throng/bench/kernels/internal/sample"
	"github.com/throng/throng/f32"
)

func blackScholes(n int) Problem {
	r := sample.New()
	spot, strike, years := sample.Floats(r, n, 5, 30), sample.Floats(r, n, 1, 100), sample.Floats(r, n, 0.25, 10)
	rate, volatility := float32(0.02), float32(0.3)
	price := make([]float32, n)
	return Problem{
		N: n, Args: []any{&rate, &volatility, spot, strike, years, price}, Out: price,
		Tolerance: 1e-4, // each contender has its own Exp and Log
		For: func(i int) {
			s, k, t := spot[i], strike[i], years[i]
			spread := volatility * f32.Sqrt(t)
			d := (f32.Log(s/k) + (rate+0.5*volatility*volatility)*t) / spread
			price[i] = s*normalCDF(d) - k*f32.Exp(-rate*t)*normalCDF(d-spread)
		},
	}
}

// normalCDF is formula 26.2.17 of Abramowitz and Stegun.
func normalCDF(x float32) float32 {
	t := 1 / (1 + 0.2316419*f32.Abs(x))
	series := t * (0.31938153 + t*(-0.356563782+t*(1.781477937+t*(-1.821255978+t*1.330274429))))
	tail := 0.39894228 * f32.Exp(-0.5*x*x) * series
	if x > 0 {
		return 1 - tail
	}
	return tail
}
