package throng_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/throngtest"
)

// TestCrowd has 64 goroutines make 10,000 launches, mappings and failures on
// one device. CI also runs it under the race detector.
func TestCrowd(t *testing.T) {
	if !throngtest.Compiled {
		t.Run("host", func(t *testing.T) { testCrowd(t, "host") })
		throngtest.RerunIfFull(t)
		return
	}
	throngtest.NeedCPU(t)
	throngtest.WithOpenCL(t, func() {
		for _, selector := range []string{"cpu", throngtest.PoCL.Selector} {
			t.Run(selector, func(t *testing.T) { testCrowd(t, selector) })
		}
	}, throngtest.PoCL)
}

func testCrowd(t *testing.T, selector string) {
	const goroutines, each = 64, 157
	dev, err := throng.Open(selector)
	if err != nil {
		t.Fatal(err)
	}
	shared, want := make([]int32, goroutines), make([]int32, goroutines)
	var wg sync.WaitGroup
	for g := range goroutines {
		wg.Go(func() {
			random := rand.New(rand.NewPCG(uint64(g), 1))
			queues := []throng.Queue{dev, dev.NewStream(context.Background())}
			for range each {
				q, n := queues[random.IntN(2)], 1+random.IntN(2000)
				var err error
				switch action := random.IntN(6); action {
				case 0, 1:
					err = countIn(q, shared, g, action == 1)
					want[g]++
				case 2, 3:
					err = fillAndCheck(q, n, action == 3)
				default:
					err = failAt(q, n)
				}
				if err != nil {
					t.Errorf("goroutine %d: %v", g, err)
					return
				}
			}
		})
	}
	wg.Wait()
	if s := dev.Stats(); !slices.Equal(shared, want) || s.BytesInUse != 0 || s.Launches != goroutines*each {
		t.Errorf("got %v\nwant %v\n%+v", shared, want, s)
	}
	if err := dev.Close(); err != nil {
		t.Error(err)
	}
}

// mapIf maps a slice for the time of a launch, if told to.
func mapIf(mapped bool, q throng.Queue, s []int32, launch func() error) error {
	if !mapped {
		return errors.Join(launch(), q.Wait())
	}
	m, err := q.Device().Map(throng.ToFrom(s))
	return errors.Join(err, launch(), m.Close(), q.Wait())
}

func countIn(q throng.Queue, shared []int32, g int, mapped bool) error {
	return mapIf(mapped, q, shared, func() error { return q.For(1, func(int) { shared[g]++ }) })
}

func fillAndCheck(q throng.Queue, n int, mapped bool) error {
	own := slices.Repeat([]int32{5}, n)
	err := mapIf(mapped, q, own, func() error { return q.For(n, func(i int) { own[i] += int32(n) }) })
	if err == nil && (slices.Min(own) != int32(5+n) || slices.Max(own) != int32(5+n)) {
		return fmt.Errorf("%d elements are wrong", n)
	}
	return err
}

func failAt(q throng.Queue, n int) error {
	own := make([]int32, n)
	err := mapIf(n%2 == 0, q, own, func() error { return q.For(n+1, func(i int) { own[i] = 1 }) })
	if p, ok := errors.AsType[*throng.PanicError](err); !ok || p.Index.X != n {
		return fmt.Errorf("got %w, want a panic in thread %d", err, n)
	}
	return nil
}

func TestCloseWaitsForStream(t *testing.T) {
	dev, err := throng.Open("auto")
	if err != nil {
		t.Fatal(err)
	}
	s, counts, kept := dev.NewStream(context.Background()), make([]int32, 64), make([]int32, 5)
	m, err := dev.Map(throng.ToFrom(kept))
	for range 100 {
		err = errors.Join(err, s.For(len(counts), func(i int) { counts[i]++ }))
	}
	if err := errors.Join(err, dev.Close()); err != nil || slices.Min(counts) != 100 {
		t.Errorf("got %v and %v", counts, err)
	}
	_, mapping := dev.Map(throng.To(counts))
	for _, err := range []error{m.Close(), mapping, throng.Push(dev, kept), s.For(1, func(int) {}), s.Wait()} {
		if !errors.Is(err, throng.ErrClosed) {
			t.Errorf("after Close: got %v", err)
		}
	}
	throngtest.RerunIfFull(t)
}

// TestEachThreadRunsOnce varies how cpu divides a launch: among more or fewer
// workers, and after a start alone if the launch before was brief.
func TestEachThreadRunsOnce(t *testing.T) {
	if !throngtest.Compiled {
		throngtest.NeedFull(t)
		throngtest.Rerun(t)
		return
	}
	throngtest.NeedCPU(t)
	dev, err := throng.Open("cpu")
	if err != nil {
		t.Fatal(err)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	random := rand.New(rand.NewPCG(1, 2))
	for _, workers := range []int{2, 3, 7, 16} {
		runtime.GOMAXPROCS(workers)
		for range 300 {
			w, h, trips := 1+random.IntN(1<<random.IntN(12)), 1+random.IntN(1<<random.IntN(7)), 1<<random.IntN(7)
			counts := make([]int32, w*h)
			err := dev.For2(w, h, func(x, y int) {
				for range trips {
					counts[y*w+x]++
				}
			})
			if i := slices.IndexFunc(counts, func(n int32) bool { return n != int32(trips) }); err != nil || i >= 0 {
				t.Fatalf("%dx%d threads on %d workers: got error %v, and the first wrong count at %d", w, h, workers, err, i)
			}
		}
	}
	if err := dev.Close(); err != nil {
		t.Error(err)
	}
}
