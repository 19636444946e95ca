// Matmul multiplies two matrices, a tile at a time in shared memory, and checks
// the product against plain Go's.
//
//	go tool throng run ./examples/matmul [-device D] [-n size]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/throng/throng"
)

const (
	tile    = 16
	maxSize = 8192
)

// A product is the kernel that sets c to a times b. All are n by n.
type product struct {
	n       int
	a, b, c []float32
}

// Run computes one element. A group loads each tile once for all its threads.
func (p product) Run(t throng.Thread) {
	left, right := throng.Shared[[tile][tile]float32](t), throng.Shared[[tile][tile]float32](t)
	at, in := t.Global(), t.Local()
	var sum float32
	for k := 0; k < p.n; k += tile {
		left[in.Y][in.X] = p.element(p.a, at.Y, k+in.X)
		right[in.Y][in.X] = p.element(p.b, k+in.Y, at.X)
		t.Barrier()
		for j := range tile {
			sum += float32(left[in.Y][j] * right[j][in.X])
		}
		t.Barrier()
	}
	if at.X < p.n && at.Y < p.n {
		p.c[at.Y*p.n+at.X] = sum
	}
}

// element pads a matrix with zeros, to a whole number of tiles.
func (p product) element(m []float32, row, column int) float32 {
	if row >= p.n || column >= p.n {
		return 0
	}
	return m[row*p.n+column]
}

// plain adds in the kernel's order, so the results are equal.
func (p product) plain() []float32 {
	c := make([]float32, p.n*p.n)
	for y := range p.n {
		for k, factor := range p.a[y*p.n:][:p.n] {
			for x, v := range p.b[k*p.n:][:p.n] {
				c[y*p.n+x] += float32(factor * v)
			}
		}
	}
	return c
}

func run(stdout io.Writer, device string, n int) (err error) {
	if n < 1 || n > maxSize {
		return fmt.Errorf("-n must be from 1 to %d", maxSize)
	}
	dev, err := throng.Open(device)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, dev.Close()) }()
	p := product{n, make([]float32, n*n), make([]float32, n*n), make([]float32, n*n)}
	for i := range p.a {
		p.a[i], p.b[i] = rand.Float32(), rand.Float32()
	}

	// One tile first, so that compiling is not timed.
	if err := dev.Launch(throng.Groups(1, 1).Of(tile, tile), p); err != nil {
		return err
	}
	tiles, start := (n+tile-1)/tile, time.Now()
	if err := dev.Launch(throng.Groups(tiles, tiles).Of(tile, tile), p); err != nil {
		return err
	}
	elapsed, start := time.Since(start), time.Now()
	if !slices.Equal(p.c, p.plain()) {
		return errors.New("the product differs from plain Go's")
	}
	_, err = fmt.Fprintf(stdout, "%d x %[1]d on %s: %v; the same product in plain Go, on one core: %v\n", n, dev.Info().ID, elapsed, time.Since(start))
	return err
}

func main() {
	device := flag.String("device", "auto", "the `device` to run on")
	n := flag.Int("n", 500, "the `size` of the matrices")
	flag.Parse()
	if err := run(os.Stdout, *device, *n); err != nil {
		fmt.Fprintln(os.Stderr, "matmul:", err)
		os.Exit(1)
	}
}
