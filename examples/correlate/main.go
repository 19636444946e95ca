// Correlate plots the two-point correlation function of an image: how alike
// the brightness of two pixels is, on average, at each distance.
//
//	go tool throng run ./examples/correlate [-device D] [-o plot.png] [image]
//
// It reads a PNG or JPEG of up to 250 million pixels, or makes a lattice of its
// own, and prints the device's time beside plain Go's and the largest difference.
//
// The work is pixels times displacements, so both are bounded. An image of more
// than 160,000 pixels is first averaged in square blocks, and distances go up to
// 60 pixels or blocks, or half the longer side if that is less. The plot's axis
// is always in the pixels of the original.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"image/png"
	"io"
	"math"
	"os"
	"runtime"
	"time"

	"github.com/throng/throng"
)

func main() {
	device := flag.String("device", "auto", "the `device` to run on")
	output := flag.String("o", "correlation.png", "the `file` to write the plot to")
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "usage: correlate [-device D] [-o plot.png] [image]\n"+
			"The image is a PNG or JPEG of up to %d million pixels; the default is a lattice.\n", maxImagePixels/1_000_000)
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() > 1 {
		fmt.Fprintf(os.Stderr, "correlate: unexpected argument %q: give one image, after the flags\n", flag.Arg(1))
		os.Exit(2)
	}
	if err := run(os.Stdout, *device, flag.Arg(0), *output); err != nil {
		fmt.Fprintln(os.Stderr, "correlate:", err)
		os.Exit(1)
	}
}

// run correlates the image in the file input, or the lattice if input is empty.
func run(stdout io.Writer, device, input, output string) error {
	if sameFile(input, output) {
		return fmt.Errorf("the plot would overwrite the image %s: name another file with -o", input)
	}
	img, name := lattice(), "built-in lattice"
	if input != "" {
		var err error
		if img, err = load(input); err != nil {
			return err
		}
		name = input
	}
	f := newField(img)

	got, err := measure(device, f)
	if err != nil {
		return err
	}
	want, err := measure("host", f)
	if err != nil {
		return err
	}

	var encoded bytes.Buffer
	if err := png.Encode(&encoded, plot(got.curve, f.block)); err != nil {
		return err
	}
	if err := os.WriteFile(output, encoded.Bytes(), 0o666); err != nil {
		return err
	}

	about := fmt.Sprintf("%s, %dx%d", name, img.Bounds().Dx(), img.Bounds().Dy())
	if f.block > 1 {
		about += fmt.Sprintf(", averaged in %dx%[1]d blocks to %dx%d", f.block, f.w, f.h)
	}
	if f.uniform {
		about += "; its brightness is uniform, so the correlation is plotted as 0"
	}
	_, err = fmt.Fprintf(stdout, `image:              %s
device:             %s (%s)
device time:        %.1f ms
plain Go time:      %.1f ms on %d goroutines
largest difference: %g
plot:               %s, distances 0 to %d
`, about, got.info.ID, got.info.Name, got.milliseconds, want.milliseconds, runtime.GOMAXPROCS(0),
		largestDifference(got.curve, want.curve), output, (len(got.curve)-1)*f.block)
	return err
}

type measurement struct {
	info         throng.DeviceInfo
	curve        []float64
	milliseconds float64
}

func measure(device string, f field) (m measurement, err error) {
	dev, err := throng.Open(device)
	if err != nil {
		return m, err
	}
	defer func() { err = errors.Join(err, dev.Close()) }()
	m.info = dev.Info()
	if m.info.Backend != "host" {
		// The first launch compiles the kernel, which is not what is timed.
		if _, err := correlate(dev, f); err != nil {
			return m, err
		}
	}
	start := time.Now()
	m.curve, err = correlate(dev, f)
	m.milliseconds = 1000 * time.Since(start).Seconds()
	return m, err
}

func largestDifference(a, b []float64) float64 {
	var largest float64
	for i := range a {
		largest = max(largest, math.Abs(a[i]-b[i]))
	}
	return largest
}

// sameFile reports whether two paths lead to one existing file.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
