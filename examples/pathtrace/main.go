// Pathtrace renders spheres of paint, metal and glass, with a thread for each pixel.
//
//	go tool throng run ./examples/pathtrace [-device D] [-o image.png] [-width N] [-samples N]
//
// The kernel is ordinary Go: structs with methods, an interface for materials,
// and a random number generator for each thread. The method is that of Peter
// Shirley's "Ray Tracing in One Weekend", with a loop in place of recursion.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/png"
	"os"
	"time"

	"github.com/throng/throng"
)

const minWidth, maxWidth = 16, 16384

func main() {
	device := flag.String("device", "auto", "the `device` to run on")
	output := flag.String("o", "pathtrace.png", "the `file` to write the image to")
	width := flag.Int("width", 640, "the image's width in `pixels`")
	samples := flag.Int("samples", 64, "the `number` of paths for each pixel")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "pathtrace: unexpected argument %q: name the image with -o\n", flag.Arg(0))
		os.Exit(2)
	}
	if err := run(*device, *output, *width, *samples); err != nil {
		fmt.Fprintln(os.Stderr, "pathtrace:", err)
		os.Exit(1)
	}
}

func run(device, output string, width, samples int) error {
	if width < minWidth || width > maxWidth {
		return fmt.Errorf("-width is %d, and must be from %d to %d", width, minWidth, maxWidth)
	}
	if samples < 1 {
		return fmt.Errorf("-samples is %d, and must be at least 1", samples)
	}
	dev, err := throng.Open(device)
	if err != nil {
		return err
	}
	img := image.NewRGBA(image.Rect(0, 0, width, width*9/16))
	start := time.Now()
	err = render(dev, img, stillLife(), samples)
	elapsed := time.Since(start)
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
	fmt.Printf("%s: %dx%d, %d paths a pixel, in %v on %s (%s)\n",
		output, width, img.Rect.Dy(), samples, elapsed.Round(time.Millisecond), dev.Info().ID, dev.Info().Name)
	return nil
}
