// Cg solves Poisson's equation on a square grid by conjugate gradients, with a
// sparse matrix, and checks the solution in plain Go.
//
//	go tool throng run ./examples/cg [-device D] [-n side]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"time"

	"github.com/throng/throng"
)

const (
	maxSide   = 4096
	tolerance = 1e-8
)

// laplacian returns the five-point operator of a grid with zeros round it.
func laplacian(side int) matrix {
	a := matrix{starts: []int32{0}}
	add := func(x, y int, value float64) {
		if x >= 0 && x < side && y >= 0 && y < side {
			a.columns, a.values = append(a.columns, int32(y*side+x)), append(a.values, value)
		}
	}
	for y := range side {
		for x := range side {
			add(x, y-1, -1)
			add(x-1, y, -1)
			add(x, y, 4)
			add(x+1, y, -1)
			add(x, y+1, -1)
			a.starts = append(a.starts, int32(len(a.values)))
		}
	}
	return a
}

// residual returns the length of b - a x, relative to that of b.
func residual(a matrix, x, b []float64) float64 {
	var rr, bb float64
	for i := range b {
		r := b[i] - a.times(x, i)
		rr, bb = rr+r*r, bb+b[i]*b[i]
	}
	return math.Sqrt(rr / bb)
}

func run(stdout io.Writer, device string, side int) (err error) {
	if side < 1 || side > maxSide {
		return fmt.Errorf("-n must be from 1 to %d", maxSide)
	}
	dev, err := throng.Open(device)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, dev.Close()) }()
	a, b, start := laplacian(side), slices.Repeat([]float64{1}, side*side), time.Now()
	x, steps, err := solve(dev, a, b, tolerance)
	if err != nil {
		return err
	}
	// Rounding makes the true residual drift from the one that the method keeps.
	elapsed, left := time.Since(start), residual(a, x, b)
	if !(left < 100*tolerance) {
		return fmt.Errorf("the solution is wrong: its residual is %.1e", left)
	}
	_, err = fmt.Fprintf(stdout, "%d unknowns on %s: %d steps in %v, residual %.1e\n", len(b), dev.Info().ID, steps, elapsed, left)
	return err
}

func main() {
	device := flag.String("device", "auto", "the `device` to run on")
	side := flag.Int("n", 256, "the `side` of the grid")
	flag.Parse()
	if err := run(os.Stdout, *device, *side); err != nil {
		fmt.Fprintln(os.Stderr, "cg:", err)
		os.Exit(1)
	}
}
