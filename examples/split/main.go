// Split counts primes on all of a machine's devices at once.
//
//	go tool throng run ./examples/split [-devices D,D,...] [-n N]
//
// Each device has a goroutine, which takes the next chunk of numbers whenever it
// has finished one. So fast devices take more, and none needs to be measured first.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/throng/throng"
)

const (
	maxN = 1 << 30
	// A chunk is enough to fill a GPU, and little enough for the slowest device to end soon after the rest.
	chunk = 1 << 18
)

func main() {
	devices := flag.String("devices", "", "a `list` of selectors with commas between, instead of every device")
	n := flag.Int("n", 10_000_000, "count the primes below this `number`")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "split: unexpected argument %q: give the number with -n\n", flag.Arg(0))
		os.Exit(2)
	}
	selectors := strings.Split(*devices, ",")
	if *devices == "" {
		selectors = distinct(throng.Devices())
	}
	if err := run(os.Stdout, selectors, *n); err != nil {
		fmt.Fprintln(os.Stderr, "split:", err)
		os.Exit(1)
	}
}

func run(stdout io.Writer, selectors []string, n int) (err error) {
	if n < 0 || n > maxN {
		return fmt.Errorf("-n is %d, and must be from 0 to %d", n, maxN)
	}
	var devices []*throng.Device
	for _, selector := range selectors {
		dev, openErr := throng.Open(selector)
		if openErr != nil {
			return openErr
		}
		defer func() { err = errors.Join(err, dev.Close()) }()
		devices = append(devices, dev)
	}

	prime := make([]bool, n)
	start := time.Now()
	shares, err := split(len(devices), n, func(worker, from, to int) error {
		return findPrimes(devices[worker], prime[from:to], from)
	})
	elapsed := time.Since(start)
	if err != nil {
		return err
	}
	count, err := verify(prime)
	if err != nil {
		return err
	}
	for i, dev := range devices {
		fmt.Fprintf(stdout, "%5.1f%% on %s (%s)\n", 100*float64(shares[i])/float64(max(n, 1)), dev.Info().ID, dev.Info().Name)
	}
	_, err = fmt.Fprintf(stdout, "%d primes below %d in %v, and a sieve agrees\n", count, n, elapsed.Round(time.Millisecond))
	return err
}
