// Heat lets heat spread through a plate, and draws how warm it has become.
//
//	go tool throng run ./examples/heat [-device D] [-o image.png] [-size N] [-steps N]
//
// Two grids stay on the device, and take turns as old and new. A stream queues
// the steps, so the program waits only to show its progress. Ctrl-C stops it.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"image/png"
	"io"
	"os"
	"os/signal"
	"time"

	"github.com/throng/throng"
)

const minSize, maxSize = 16, 16384

func main() {
	device := flag.String("device", "auto", "the `device` to run on")
	output := flag.String("o", "heat.png", "the `file` to write the image to")
	size := flag.Int("size", 512, "the plate's side in `cells`")
	steps := flag.Int("steps", 5000, "the `number` of steps in time")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "heat: unexpected argument %q: name the image with -o\n", flag.Arg(0))
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout, *device, *output, *size, *steps)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "heat:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, stdout io.Writer, device, output string, size, steps int) error {
	if size < minSize || size > maxSize {
		return fmt.Errorf("-size is %d, and must be from %d to %d", size, minSize, maxSize)
	}
	if steps < 0 {
		return fmt.Errorf("-steps is %d, and must not be negative", steps)
	}
	dev, err := throng.Open(device)
	if err != nil {
		return err
	}
	start := time.Now()
	img, err := simulate(ctx, dev, size, steps, func(done int) error {
		_, err := fmt.Fprintf(stdout, "step %d of %d\n", done, steps)
		return err
	})
	elapsed, stats := time.Since(start), dev.Stats()
	if err := errors.Join(err, dev.Close()); err != nil {
		return err
	}

	var encoded bytes.Buffer
	if err := png.Encode(&encoded, img); err != nil {
		return err
	}
	if err := os.WriteFile(output, encoded.Bytes(), 0o666); err != nil {
		return err
	}
	_, err = fmt.Fprintf(stdout, "%s: %d steps of %dx%[3]d cells in %v on %s (%s); %d bytes travelled\n", output, steps, size,
		elapsed.Round(time.Millisecond), dev.Info().ID, dev.Info().Name, stats.BytesToDevice+stats.BytesFromDevice)
	return err
}
