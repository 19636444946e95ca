// Package oracle runs a program twice, once as serial plain Go and once on a
// device, and reports where the two differ.
package oracle

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/throng/throng"
)

// A Run is one execution of a program.
type Run struct {
	// MayPanic lets any launch panic, provided that the device agrees on the message.
	MayPanic bool

	dev      *throng.Device // nil for plain Go
	slow     bool
	launches []*launch
}

type launch struct {
	size      throng.Dim
	err       error                             // on the device
	panics    map[throng.Dim]*throng.PanicError // in plain Go, of every thread
	wantPanic bool
	results   []any
}

// Compare runs program as plain Go and then on dev. The program must make the
// same data each time, and say of each launch what to check, with [Run.Check]
// or [Run.WantPanic].
func Compare(dev *throng.Device, program func(*Run)) error {
	want, got := &Run{slow: IsSlow(dev)}, &Run{dev: dev, slow: IsSlow(dev)}
	program(want)
	program(got)
	if len(want.launches) == 0 || len(want.launches) != len(got.launches) {
		return fmt.Errorf("%d launches on the device, %d in plain Go", len(got.launches), len(want.launches))
	}
	for k, w := range want.launches {
		if err := compareLaunch(got.launches[k], w, want.MayPanic); err != nil {
			return fmt.Errorf("launch %d, of %dx%dx%d threads: %w", k+1, w.size.X, w.size.Y, w.size.Z, err)
		}
	}
	return nil
}

func compareLaunch(got, want *launch, mayPanic bool) error {
	switch {
	case want.err != nil:
		return fmt.Errorf("plain Go: %w", want.err)
	case len(want.panics) > 0 && (want.wantPanic || mayPanic):
		return comparePanic(got.err, want)
	case len(want.panics) > 0:
		return fmt.Errorf("faulty program: plain Go panics: %w", firstPanic(want))
	case want.wantPanic:
		return errors.New("faulty program: plain Go does not panic")
	case len(want.results) == 0:
		return errors.New("faulty program: nothing is checked")
	case got.err != nil:
		return got.err
	}
	for k, w := range want.results {
		if d := diff(reflect.ValueOf(got.results[k]), reflect.ValueOf(w)); d != "" {
			return fmt.Errorf("result%d%s", k, d)
		}
	}
	return nil
}

// IsSlow reports whether a device is an interpreter, a thousand times slower than the others.
func IsSlow(dev *throng.Device) bool { return strings.Contains(dev.Info().Name, "Oclgrind") }

// LongLoop returns n, or fewer iterations if a device's driver would cut so many short.
func LongLoop(dev *throng.Device, n int) int {
	switch {
	case IsSlow(dev):
		return min(n, 200)
	case strings.Contains(dev.Info().Name, "llvmpipe"):
		return min(n, 60_000)
	}
	return n
}

// Scale returns full, or small if the device that is being compared [IsSlow].
func Scale[T any](r *Run, full, small T) T {
	if r.slow {
		return small
	}
	return full
}

// Check names results of the latest launch, to be compared bit for bit, with
// all NaNs alike. They are read when the program has ended.
func (r *Run) Check(results ...any) {
	l := r.launches[len(r.launches)-1]
	l.results = append(l.results, results...)
}

// WantPanic says that the latest launch must panic, and that the device must
// give plain Go's message and lines for the thread that it names.
func (r *Run) WantPanic() { r.launches[len(r.launches)-1].wantPanic = true }

func (r *Run) begin(w, h, d int) *launch {
	l := &launch{size: throng.Dim{X: w, Y: h, Z: d}, panics: map[throng.Dim]*throng.PanicError{}}
	r.launches = append(r.launches, l)
	return l
}

// For is [throng.Device.For].
func (r *Run) For(n int, f func(i int)) {
	if l := r.begin(n, 1, 1); r.dev != nil {
		l.err = r.dev.For(n, f)
	} else {
		l.serial(func(at throng.Dim) { f(at.X) })
	}
}

// For2 is [throng.Device.For2].
func (r *Run) For2(w, h int, f func(x, y int)) {
	if l := r.begin(w, h, 1); r.dev != nil {
		l.err = r.dev.For2(w, h, f)
	} else {
		l.serial(func(at throng.Dim) { f(at.X, at.Y) })
	}
}

// For3 is [throng.Device.For3].
func (r *Run) For3(w, h, d int, f func(x, y, z int)) {
	if l := r.begin(w, h, d); r.dev != nil {
		l.err = r.dev.For3(w, h, d, f)
	} else {
		l.serial(func(at throng.Dim) { f(at.X, at.Y, at.Z) })
	}
}

// Launch is like [Run.LaunchGroups], on a Threads grid.
func (r *Run) Launch(w, h, d int, k throng.Kernel) {
	r.launch(r.begin(w, h, d), throng.Threads(w, h, d), k)
}

// LaunchGroups is [throng.Device.Launch] on count groups of a size. Only a device can make a
// Thread, so the host device stands in for plain Go.
func (r *Run) LaunchGroups(count, size throng.Dim, k throng.Kernel) {
	l := r.begin(count.X*size.X, count.Y*size.Y, count.Z*size.Z)
	grid := throng.Groups(count.X, count.Y, count.Z).Of(size.X, size.Y, size.Z)
	if r.dev != nil {
		r.launch(l, grid, k)
		return
	}
	// A panic ends a launch, and any group may be the first to have one.
	(&launch{size: count}).serial(func(group throng.Dim) {
		if r.launch(l, grid, r.witness(l, k, group)); len(l.panics) > 0 {
			l.err = nil
		}
	})
}

func (r *Run) launch(l *launch, g throng.Grid, k throng.Kernel) {
	dev := r.dev
	if dev == nil {
		if dev, l.err = throng.Open("host"); l.err != nil {
			return
		}
		defer func() { l.err = errors.Join(l.err, dev.Close()) }()
	}
	l.err = dev.Launch(g, k)
}

func (l *launch) serial(thread func(throng.Dim)) {
	for z := range l.size.Z {
		for y := range l.size.Y {
			for x := range l.size.X {
				at := throng.Dim{X: x, Y: y, Z: z}
				if p := try(thread, at); p != nil {
					l.panics[at] = p
				}
			}
		}
	}
}
