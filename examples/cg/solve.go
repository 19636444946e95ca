package main

// The conjugate gradient method (Hestenes and Stiefel, 1952).

import (
	"cmp"
	"errors"

	"github.com/throng/throng"
	"github.com/throng/throng/algo"
)

// A matrix is sparse: row i has the entries from starts[i] up to starts[i+1].
type matrix struct {
	starts, columns []int32
	values          []float64
}

// times returns element i of the matrix times x.
func (a matrix) times(x []float64, i int) (sum float64) {
	for k := a.starts[i]; k < a.starts[i+1]; k++ {
		sum += float64(a.values[k] * x[a.columns[k]])
	}
	return sum
}

// solve finds x such that a x is within tolerance of b, relative to b's length.
// a must be symmetric and positive definite.
//
// The vectors stay on the device, and only two sums travel in each step. Sum calls
// its function once for each index, so that can update the vectors as it goes.
// Products are converted so that plain Go fuses none, and all devices agree.
func solve(dev *throng.Device, a matrix, b []float64, tolerance float64) (x []float64, steps int, err error) {
	n := len(b)
	x, r, p, ap := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	held, err := dev.Map(throng.To(a.starts), throng.To(a.columns), throng.To(a.values), throng.To(b),
		throng.From(x), throng.Scratch(r), throng.Scratch(p), throng.Scratch(ap))
	if err != nil {
		return nil, 0, err
	}
	defer func() { err = cmp.Or(err, held.Close()) }()

	rr, err := algo.Sum(dev, n, func(i int) float64 {
		r[i], p[i] = b[i], b[i]
		return b[i] * b[i]
	})
	for goal := rr * tolerance * tolerance; err == nil && rr > goal; steps++ {
		pap, err := algo.Sum(dev, n, func(i int) float64 {
			ap[i] = a.times(p, i)
			return p[i] * ap[i]
		})
		if err != nil {
			return nil, steps, err
		}
		if !(pap > 0) || steps == 10*n {
			return nil, steps, errors.New("no solution was found: the matrix must be symmetric and positive definite")
		}
		alpha := rr / pap
		next, err := algo.Sum(dev, n, func(i int) float64 {
			x[i] += float64(alpha * p[i])
			r[i] -= float64(alpha * ap[i])
			return r[i] * r[i]
		})
		if err != nil {
			return nil, steps, err
		}
		beta := next / rr
		if err := dev.For(n, func(i int) { p[i] = r[i] + float64(beta*p[i]) }); err != nil {
			return nil, steps, err
		}
		rr = next
	}
	return x, steps, err
}
