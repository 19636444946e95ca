package main

import (
	"context"
	"errors"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/throngtest"
)

func TestWritesPicture(t *testing.T) {
	var out strings.Builder
	path := filepath.Join(t.TempDir(), "warm plate.png")
	if err := run(t.Context(), &out, "auto", path, 64, 25); err != nil {
		t.Fatal(err)
	}
	if got := strings.Count(out.String(), " of 25\n"); got != reports {
		t.Errorf("progress was shown %d times:\n%s", got, &out)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(strings.NewReader(string(file)))
	if err != nil {
		t.Fatal(err)
	}
	ring, _, _, _ := img.At(13, 32).RGBA()
	corner, _, _, _ := img.At(0, 63).RGBA()
	if ring < 0xf000 || corner > 0x1000 {
		t.Errorf("the ring's red is %#x, and the cold corner's %#x", ring, corner)
	}
	throngtest.RerunIfFull(t)
}

func TestHeatIsKept(t *testing.T) {
	const n = 40
	dev, err := throng.Open("host")
	if err != nil {
		t.Fatal(err)
	}
	now, next := make([]float32, n*n), make([]float32, n*n)
	if err := errors.Join(heat(dev, now, n), step(dev, next, now, n)); err != nil {
		t.Fatal(err)
	}
	var before, after float64
	for i := range now {
		before, after = before+float64(now[i]), after+float64(next[i])
	}
	if before < 100 || after < before-0.01 || after > before+0.01 {
		t.Errorf("the heat went from %v to %v", before, after)
	}
}

func TestStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	path := filepath.Join(t.TempDir(), "heat.png")
	if err := run(ctx, io.Discard, "auto", path, 64, 1<<40); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if run(t.Context(), io.Discard, "auto", path, 3, 1) == nil || run(t.Context(), io.Discard, "auto", path, 64, -1) == nil {
		t.Error("a bad size or count was accepted")
	}
}
