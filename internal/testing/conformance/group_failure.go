package conformance

// Threads that fail while their group has barriers to come, and groups that cannot be launched.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func groupFailureCases() []Case {
	return []Case{
		{"GroupPanic", groupPanic},
		agrees("GroupAsserts", groupAsserts),
		{"GroupPanicAfterExit", groupPanicAfterExit},
		{"GroupLimits", groupLimits},
	}
}

func groupPanic(dev *throng.Device) error {
	out := make([]int, 4*64)
	launch := func(bad int) error {
		return dev.Launch(throng.Groups(4).Of(64), throng.Func(func(t throng.Thread) {
			t.Barrier()
			throng.Assert(t.Global().X != bad, "the bad thread")
			t.Barrier()
			out[t.Global().X] = bad
		}))
	}
	err := launch(150)
	if p, ok := errors.AsType[*throng.PanicError](err); !ok || p.Message != "the bad thread" || p.Index.X != 150 || len(p.Stack) != 1 {
		return fmt.Errorf("got %w, want a panic of thread 150 with one frame", err)
	}
	if err := launch(999); err != nil || slices.Min(out) != 999 {
		return errors.Join(err, errors.New("the device does not work after a panic"))
	}
	return nil
}

// A thread that fails does not count as one that misses the next barrier.
func groupAsserts(r *oracle.Run) {
	r.MayPanic = true
	for _, bad := range []int{999, 5, 40, 70, 91} {
		out := make([]int, 3*32)
		r.LaunchGroups(line(3), line(32), throng.Func(func(t throng.Thread) {
			i := t.Global().X
			throng.Assert(i != bad || i > 9, "first")
			ring := throng.Shared[[32]int](t)
			if t.Group().X == 1 {
				return
			}
			ring[i%32] = i
			t.Barrier()
			if i == bad || ring[31-i%32] == bad-1 {
				panic(fmt.Sprint("second ", i))
			}
			t.Barrier()
			out[i] = ring[(i+1)%32]
		}))
		r.Check(out)
	}
}

// Some groups leave before the barriers, and after those the threads of the others part in several ways.
func groupPanicAfterExit(dev *throng.Device) error {
	in, out := oracle.Values[int16](1, 64), make([]int16, 64)
	launch := func(bad int) error {
		return dev.Launch(throng.Groups(4).Of(16), throng.Func(func(t throng.Thread) {
			ring, i := throng.Shared[[16]int16](t), t.Global().X
			if t.Group().X == 1 {
				out[i] = 1
				return
			}
			ring[i%16] = in[i]
			t.Barrier()
			v := ring[(i+1)%16]
			t.Barrier()
			throng.Assert(i%61 != bad, "the bad thread")
			for range in[i] & 3 {
				throng.Assert(float64(v) != 0.5+float64(bad), "no thread")
			}
			out[i] = v
		}))
	}
	err := launch(39)
	if p, ok := errors.AsType[*throng.PanicError](err); !ok || p.Index.X != 39 {
		return fmt.Errorf("got %w, want a panic of thread 39", err)
	}
	return errors.Join(launch(20), expect("results", [3]int16{out[15], out[20], out[39]}, [3]int16{in[0], 1, in[40]}))
}

func groupLimits(dev *throng.Device) error {
	waits := throng.Func(func(t throng.Thread) { t.Barrier() })
	hoards := throng.Func(func(t throng.Thread) { throng.Shared[[1 << 24]byte](t)[t.Local().X] = 1 })
	for name, err := range map[string]error{
		"a barrier without groups": dev.Launch(throng.Threads(8), waits),
		"too large a group":        dev.Launch(throng.Groups(1).Of(dev.Info().MaxGroupSize+1), waits),
		"too much shared memory":   dev.Launch(throng.Groups(1).Of(8), hoards),
	} {
		if !errors.Is(err, throng.ErrUnsupported) {
			return fmt.Errorf("%s: got %w, want ErrUnsupported", name, err)
		}
	}
	return errors.Join(dev.Launch(throng.Groups(0).Of(8), waits), dev.Launch(throng.Groups(2).Of(dev.Info().MaxGroupSize), waits))
}
