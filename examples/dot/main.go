// Dot lists the devices, and computes a dot product of two long vectors on one.
//
//	go tool throng run ./examples/dot [-device D] [-n length]
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/throng/throng"
	"github.com/throng/throng/algo"
)

const maxLength = 1_000_000_000

func dot(q throng.Queue, x, y []float64) (float64, error) {
	return algo.Sum(q, len(x), func(i int) float64 { return x[i] * y[i] })
}

func run(stdout io.Writer, device string, n int) (err error) {
	if n < 0 || n > maxLength {
		return fmt.Errorf("-n must be from 0 to %d", maxLength)
	}
	for _, info := range throng.Devices() {
		if info.Unusable == nil {
			fmt.Fprintf(stdout, "device %s: %s\n", info.ID, info.Name)
		}
	}
	dev, err := throng.Open(device)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, dev.Close()) }()
	fmt.Fprintln(stdout, "running on", dev.Info().ID)

	sum, err := dot(dev, slices.Repeat([]float64{2}, n), slices.Repeat([]float64{3}, n))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(stdout, "sum =", sum)
	return err
}

func main() {
	device := flag.String("device", "auto", "the `device` to run on")
	n := flag.Int("n", 100_000_000, "the `length` of the vectors")
	flag.Parse()
	if err := run(os.Stdout, *device, *n); err != nil {
		fmt.Fprintln(os.Stderr, "dot:", err)
		os.Exit(1)
	}
}
