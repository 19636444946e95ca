package throng_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/throng/throng"
)

func TestLaunch(t *testing.T) {
	onEachDevice(t, map[string]func(*testing.T, *throng.Device){
		"BadGrids": testBadGrids, "EmptyGrids": testEmptyGrids, "NilBodies": testNilBodies,
		"Closed": testClosed, "Concurrent": testConcurrent,
	})
}

// A forbidden kernel fails if any thread runs.
type forbidden struct{ message string }

func (k forbidden) Run(throng.Thread) { panic(k.message) }

func testBadGrids(t *testing.T, dev *throng.Device) {
	k := forbidden{"a thread ran"}
	for i, c := range []struct {
		err  error
		want string
	}{
		{dev.For(-1, func(int) {}), "negative grid size [-1]"},
		{dev.For2(-2, -3, func(int, int) {}), "negative grid size [-2 -3]"},
		{dev.For3(0, 1, math.MinInt, func(int, int, int) {}), "negative"},
		{dev.Launch(throng.Threads(math.MaxInt), k), "overflows"},
		{dev.Launch(throng.Threads(1<<32, 1<<32), k), "overflows"},
		{dev.Launch(throng.Threads(1<<21, 1<<21, 1<<20), k), "overflows"},
		{dev.Launch(throng.Threads(), k), "no dimensions"},
		{dev.Launch(throng.Grid{}, k), "no dimensions"},
		{dev.Launch(throng.Threads(1, 1, 1, 1), k), "4 dimensions"},
		{dev.Launch(throng.Threads(1<<62-1), k), k.message},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("launch %d: got %v, want %s", i, c.err, c.want)
		}
	}
}

func testEmptyGrids(t *testing.T, dev *throng.Device) {
	for _, size := range [][]int{{0}, {5, 0}, {0, 5, 5}, {math.MaxInt, math.MaxInt, 0}} {
		if err := dev.Launch(throng.Threads(size...), forbidden{"a thread ran"}); err != nil {
			t.Errorf("%v: %v", size, err)
		}
	}
}

func testNilBodies(t *testing.T, dev *throng.Device) {
	one := throng.Threads(1)
	for i, err := range []error{
		dev.For(1, nil), dev.For(0, nil), dev.For2(1, 1, nil), dev.For3(1, 1, 1, nil),
		dev.Launch(one, nil), dev.Launch(one, throng.Func(nil)), dev.Launch(one, (*forbidden)(nil)),
		(*throng.Device)(nil).For(1, func(int) {}),
	} {
		if err == nil || !strings.Contains(err.Error(), " a nil ") {
			t.Errorf("launch %d: got %v, want it to say what is nil", i, err)
		}
	}
}

func testClosed(t *testing.T, dev *throng.Device) {
	done, s := make([]int32, 9), dev.NewStream(t.Context())
	if err := errors.Join(dev.Wait(), s.For(len(done), func(i int) { done[i]++ }), dev.Close(), dev.Close(), s.Wait()); err != nil || done[8] != 1 {
		t.Fatalf("a launch that was queued before Close left %v, with error %v", done, err)
	}
	for i, err := range []error{s.For(1, func(int) {}), s.Wait(), dev.For(1, func(int) {}), dev.For(0, func(int) {}), dev.Launch(throng.Threads(1), forbidden{}), dev.Wait()} {
		if !errors.Is(err, throng.ErrClosed) {
			t.Errorf("call %d: got %v, want ErrClosed", i, err)
		}
	}
}

// Some launches need a new variant of the kernel while others run the old one.
func testConcurrent(t *testing.T, dev *throng.Device) {
	const goroutines, rounds = 8, 20
	var wg sync.WaitGroup
	for g := range goroutines {
		wg.Go(func() {
			for round := range rounds {
				value, out := g<<(round/(rounds/2)*40)+round, make([]int, 100+g)
				err := dev.For(len(out), func(i int) { out[i] = value * 3 })
				if err != nil || slices.Min(out) != value*3 || slices.Max(out) != value*3 {
					t.Errorf("got %v and error %v, want %d throughout", out, err, value*3)
				}
			}
		})
	}
	wg.Wait()
	if got := dev.Stats().Launches; got != goroutines*rounds {
		t.Errorf("counted %d launches, want %d", got, goroutines*rounds)
	}
}
