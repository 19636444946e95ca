package conformance

// That compiled code is what runs, and that the device accounts for it.

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func deviceCases() []Case {
	return []Case{
		{"OnDevice", onDevice},
		{"Stats", stats},
		{"ConcurrentLaunches", concurrentLaunches},
	}
}

func isHost(dev *throng.Device) bool { return dev.Info().Backend == "host" }

func hasOwnMemory(dev *throng.Device) bool { return !isHost(dev) && dev.Info().Backend != "cpu" }

func reportsOnDevice() bool { return throng.OnDevice() }

func onDevice(dev *throng.Device) error {
	want := !isHost(dev)
	got := slices.Repeat([]bool{!want}, 100)
	if err := dev.For(len(got), func(i int) { got[i] = reportsOnDevice() }); err != nil {
		return err
	}
	if i := slices.Index(got, !want); i >= 0 {
		return fmt.Errorf("OnDevice() = %t in thread %d", !want, i)
	}
	if reportsOnDevice() {
		return errors.New("OnDevice() = true outside a kernel")
	}
	return nil
}

// Launches are counted, and a kernel is compiled at most for its first.
func stats(dev *throng.Device) error {
	return withOwnDevice(dev, func(dev *throng.Device) error {
		counts := make([]int32, 100)
		var compiles int64
		for launches := int64(1); launches <= 3; launches++ {
			if err := dev.For(len(counts), func(i int) { counts[i]++ }); err != nil {
				return err
			}
			s := dev.Stats()
			if launches == 1 && !isHost(dev) {
				compiles = s.Compiles
			}
			if s.Launches != launches || s.Compiles != compiles || int64(counts[99]) != launches {
				return fmt.Errorf("after %d launches a thread has run %d times, and Stats() = %+v; want %d compiles", launches, counts[99], s, compiles)
			}
		}
		return nil
	})
}

// Launches of one kernel from many goroutines keep their own captures and failures.
func concurrentLaunches(dev *throng.Device) error {
	errs, rounds := make([]error, 8), 10
	if oracle.IsSlow(dev) {
		rounds = 1
	}
	var wg sync.WaitGroup
	for g := range errs {
		wg.Go(func() {
			for round := range rounds {
				out, fails := make([]int, 300), (g+round)%4 == 0
				err := dev.For(len(out), func(i int) {
					throng.Assert(!fails || i != g, "chosen thread")
					out[i] = g*1000 + round
				})
				p, panicked := errors.AsType[*throng.PanicError](err)
				switch {
				case fails && (!panicked || p.Index.X != g):
					errs[g] = fmt.Errorf("got error %v, want a panic in thread %d", err, g)
				case !fails && (err != nil || slices.Min(out) != g*1000+round || slices.Max(out) != g*1000+round):
					errs[g] = fmt.Errorf("round %d of goroutine %d wrote %v, with error %v", round, g, out, err)
				}
			}
		})
	}
	wg.Wait()
	return errors.Join(errs...)
}
