package main

import (
	"io"
	"math"
	"testing"

	"github.com/throng/throng"
)

func TestSolve(t *testing.T) {
	dev, err := throng.Open("auto")
	if err != nil {
		t.Fatal(err)
	}
	const side = 20
	a, want, b := laplacian(side), make([]float64, side*side), make([]float64, side*side)
	for i := range want {
		want[i] = float64(i % 7)
	}
	for i := range b {
		b[i] = a.times(want, i)
	}
	x, _, err := solve(dev, a, b, 1e-12)
	if err != nil {
		t.Fatal(err)
	}
	for i := range x {
		if !(math.Abs(x[i]-want[i]) < 1e-8) {
			t.Fatalf("x[%d] = %v, want %v", i, x[i], want[i])
		}
	}

	indefinite := matrix{[]int32{0, 1}, []int32{0}, []float64{-1}}
	if _, _, err := solve(dev, indefinite, []float64{1}, tolerance); err == nil {
		t.Error("a matrix that is not positive definite was accepted")
	}
	if err := dev.Close(); err != nil {
		t.Error(err)
	}
}

func TestSides(t *testing.T) {
	for side, good := range map[int]bool{0: false, 1: true, 95: true, maxSide + 1: false} {
		if err := run(io.Discard, "auto", side); good != (err == nil) {
			t.Errorf("side %d gives %v", side, err)
		}
	}
}
