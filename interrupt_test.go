package throng_test

// Stopping a launch that is running.

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/throngtest"
)

// endless is more threads than any device gets through.
const endless = 1 << 50

func TestStopping(t *testing.T) {
	selectors := []string{"host"}
	if throngtest.Compiled {
		selectors = []string{"check", "cpu"}
	}
	for _, selector := range selectors {
		t.Run(selector+"/Failure", func(t *testing.T) { testFailureEndsLaunch(t, open(t, selector)) })
		t.Run(selector+"/Grid", func(t *testing.T) { testInterruptedGrid(t, open(t, selector, throng.WithInterrupts())) })
		if selector == "check" || selector == "cpu" {
			t.Run(selector+"/Row", func(t *testing.T) { testInterruptedRow(t, open(t, selector, throng.WithInterrupts())) })
			t.Run(selector+"/Loop", func(t *testing.T) { testInterruptedLoop(t, open(t, selector, throng.WithInterrupts())) })
		}
	}
	throngtest.Rerun(t)
}

func testFailureEndsLaunch(t *testing.T, dev *throng.Device) {
	marks, s := make([]int32, 1), dev.NewStream(t.Context())
	fail := func(i int) { throng.Assert(i%1000 != 999, "far enough") }
	for _, err := range []error{
		dev.For(endless, fail),
		// What is queued behind a failure is dropped too. The first launches let the stream run ahead.
		errors.Join(s.For(9, fail), s.For(9, fail), s.For(9, fail), s.For(1000, fail), s.For(endless, func(int) { _ = marks[0] }), s.Wait()),
	} {
		if p, ok := errors.AsType[*throng.PanicError](err); !ok || p.Index.X%1000 != 999 {
			t.Errorf("got %v, want a panic", err)
		}
	}
}

// interrupt cancels a launch that never ends, once a short one of the same kernel has had it compiled.
func interrupt(t *testing.T, dev *throng.Device, launch func(q throng.Queue, forEver bool) error) {
	if err := launch(dev, false); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s, before := dev.NewStream(ctx), dev.Stats().Launches
	go func() {
		for dev.Stats().Launches == before {
			time.Sleep(time.Millisecond)
		}
		time.AfterFunc(50*time.Millisecond, cancel)
	}()
	_ = launch(s, true)                           // Wait returns the error
	if err := s.Wait(); err != context.Canceled { //nolint:errorlint // it is to be the context's own
		t.Errorf("got %v, want the context's error", err)
	}
	if err := launch(dev, false); err != nil {
		t.Errorf("the launch after: %v", err)
	}
}

// The inner loop's iterations are lanes, and it stores from the start of a slice.
func testInterruptedRow(t *testing.T, dev *throng.Device) {
	const n, margin = 100, 64
	all := make([]int32, margin+2*n)
	rows := all[margin:]
	interrupt(t, dev, func(q throng.Queue, forEver bool) error {
		return q.For(2, func(i int) {
			for again := true; again; again = forEver {
				for k := range rows[:len(rows)/2] {
					rows[i*len(rows)/2+k] |= 1
				}
			}
		})
	})
	if slices.Contains(all[:margin], 1) {
		t.Error("it has written before its slice")
	}
}

func testInterruptedGrid(t *testing.T, dev *throng.Device) {
	first := make([]int32, 1)
	interrupt(t, dev, func(q throng.Queue, forEver bool) error {
		side := 3
		if forEver {
			side = 1 << 20
		}
		return q.For3(side, side, side, func(x, y, z int) {
			if x+y+z == 0 {
				first[0]++
			}
		})
	})
}

func testInterruptedLoop(t *testing.T, dev *throng.Device) {
	interrupt(t, dev, func(q throng.Queue, forEver bool) error {
		next, steps := []int32{1, 2, -1}, make([]int32, 3)
		if forEver {
			next[2] = 0
		}
		return q.For(len(next), func(i int) {
			for at := next[i]; at >= 0; at = next[at] {
				steps[i]++
			}
		})
	})
}
