package main

import (
	"errors"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/throngtest"
)

func TestCountsPrimes(t *testing.T) {
	selectors := append(distinct(throng.Devices()), "host")
	if throngtest.Compiled && !slices.Contains(selectors, "cpu") {
		t.Errorf("cpu is not among %q", selectors)
	}
	for n, want := range map[int]string{0: "\n0 primes", 3: "\n1 primes", 1_000_000: "\n78498 primes"} {
		var out strings.Builder
		if err := run(&out, selectors, n); err != nil {
			t.Fatal(err)
		}
		if got := out.String(); !strings.Contains(got, want) || strings.Count(got, "% on ") != len(selectors) {
			t.Errorf("below %d on %q:\n%s", n, selectors, got)
		}
	}
	throngtest.RerunIfFull(t)
}

func TestBadInput(t *testing.T) {
	if err := run(io.Discard, []string{"host"}, -1); err == nil {
		t.Error("a negative number was accepted")
	}
	if err := run(io.Discard, []string{"host", "abacus"}, 10); !errors.Is(err, throng.ErrNoDevice) {
		t.Errorf("an unknown device gave %v", err)
	}
	if _, err := verify([]bool{false, false, true, true, true}); err == nil {
		t.Error("4 passed for a prime")
	}
}

func TestEachPieceOfHardwareOnce(t *testing.T) {
	got := distinct([]throng.DeviceInfo{
		{ID: "cuda:0", Backend: "cuda", Name: "twin", GPU: true},
		{ID: "cuda:1", Backend: "cuda", Name: "twin", GPU: true},
		{ID: "cuda:2", Backend: "cuda", Name: "old", GPU: true, Unusable: errors.New("too old")},
		{ID: "opencl:0", Backend: "opencl", Name: "twin", GPU: true},
		{ID: "opencl:1", Backend: "opencl", Name: "old", GPU: true},
		{ID: "cpu", Backend: "cpu", Name: "vectors"},
		{ID: "opencl:2", Backend: "opencl", Name: "processor"},
		{ID: "host", Backend: "host"},
	})
	if want := []string{"cuda:0", "cuda:1", "opencl:1", "cpu"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFastWorkerTakesMore(t *testing.T) {
	const n = 10 * chunk
	var done atomic.Int64
	slowBegun, restDone := make(chan struct{}), make(chan struct{})
	shares, err := split(2, n, func(worker, from, to int) error {
		if worker == 0 {
			close(slowBegun)
			<-restDone
		} else if <-slowBegun; done.Add(int64(to-from)) == n-chunk {
			close(restDone)
		}
		return nil
	})
	if want := []int{chunk, n - chunk}; err != nil || !slices.Equal(shares, want) {
		t.Errorf("got %v and %v, want %v", shares, err, want)
	}
}

func TestErrorEndsTheJob(t *testing.T) {
	_, err := split(3, maxN, func(_, from, _ int) error {
		if from == 2*chunk {
			return throng.ErrDeviceLost
		}
		return nil
	})
	if !errors.Is(err, throng.ErrDeviceLost) {
		t.Errorf("got %v", err)
	}
}
