package host

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/throng/throng/internal/device/driver"
)

type eachThread func(at [3]int)

func (f eachThread) Row(c *Cursor) {
	for more := true; more; more = c.NextRow() {
		for ; c.InRow(); c.X++ {
			f(c.index())
		}
	}
}

func (l *Launcher) runExpecting(v verdict, size [3]int, f eachThread) error {
	historyOf(1, int64(size[0]*size[1]*size[2])).set(v)
	return l.Run(context.Background(), &driver.Shape{Size: size}, f, 1)
}

var verdicts = []verdict{unknown, short, onceLong, long}

func useCores(t *testing.T, n int) {
	old := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(old) })
}

// awaitWatchdog returns once that has halted the caller, unless the caller has helpers already.
func (l *Launcher) awaitWatchdog() {
	for alone := true; alone && !l.own.isHalted(); time.Sleep(tickTime) {
		l.mu.Lock()
		alone = l.alone
		l.mu.Unlock()
	}
}

func TestEachThreadRunsOnce(t *testing.T) {
	useCores(t, 4)
	l := new(Launcher)
	for _, size := range [][3]int{{1, 1, 1}, {1000, 1, 1}, {1, 1000, 1}, {1, 1, 67}, {7, 31, 13}} {
		for _, v := range verdicts {
			for _, slow := range []int{-1, 0, 6, 40} {
				runs := make([]int32, size[0]*size[1]*size[2])
				err := l.runExpecting(v, size, func(at [3]int) {
					i := (at[2]*size[1]+at[1])*size[0] + at[0]
					if atomic.AddInt32(&runs[i], 1); i == slow {
						l.awaitWatchdog()
					}
				})
				if err != nil || slices.Min(runs) != 1 || slices.Max(runs) != 1 {
					t.Errorf("%v, verdict %d, thread %d slow: threads ran %d to %d times, with error %v", size, v, slow, slices.Min(runs), slices.Max(runs), err)
				}
			}
		}
	}
}

func TestFailure(t *testing.T) {
	l := new(Launcher)
	for message, fail := range map[string]func(){
		"a string":                     func() { panic("a string") },
		"an error":                     func() { panic(errors.New("an error")) },
		"kernel called runtime.Goexit": runtime.Goexit,
	} {
		for _, locked := range []bool{false, true} {
			for _, v := range verdicts {
				chosen := [3]int{5, 2, 1}
				if locked {
					runtime.LockOSThread()
				}
				err := l.runExpecting(v, [3]int{9, 4, 3}, func(at [3]int) {
					if at == chosen {
						fail()
					}
				})
				if p, ok := errors.AsType[*driver.Panic](err); !ok || p.Message != message || p.Thread != chosen || len(p.Stack) == 0 {
					t.Errorf("got %#v, want %q in thread %v, with a stack", err, message, chosen)
				}
				runtime.UnlockOSThread()
				if err := l.runExpecting(v, chosen, func([3]int) {}); err != nil {
					t.Errorf("the launch after %q: %v", message, err)
				}
			}
		}
	}
}

func TestKernelLocksItsThread(t *testing.T) {
	if err := new(Launcher).runExpecting(unknown, [3]int{1, 1, 1}, func([3]int) { runtime.LockOSThread() }); err != nil {
		t.Error(err)
	}
}

// Whatever the kernel did before, its threads can all wait for each other.
func TestSlowThreadsUseEveryCore(t *testing.T) {
	const cores = 16
	useCores(t, cores)
	for _, v := range verdicts {
		var all sync.WaitGroup
		all.Add(cores)
		if err := new(Launcher).runExpecting(v, [3]int{cores, 1, 1}, func([3]int) { all.Done(); all.Wait() }); err != nil {
			t.Error(err)
		}
		if got := historyOf(1, cores).verdict(); v != long && got != v.after(true) {
			t.Errorf("verdict %d has become %d", v, got)
		}
	}
}

// A helper is an allocation. The average leaves out a launch that the system has held up.
func TestShortLaunchIsAlone(t *testing.T) {
	l, shape, nothing := new(Launcher), &driver.Shape{Size: [3]int{16, 1, 1}}, eachThread(func([3]int) {})
	historyOf(2, 16).set(long)
	if got := testing.AllocsPerRun(1000, func() {
		runtime.GOMAXPROCS(4) // AllocsPerRun sets 1, and restores what was there
		_ = l.Run(context.Background(), shape, nothing, 2)
	}); got != 0 {
		t.Errorf("a launch makes %v allocations", got)
	}
}

func TestIdleCoroutineEnds(t *testing.T) {
	l := new(Launcher)
	l.addWatchdog()
	l.watchdog.timer, l.watchdog.armed = time.NewTimer(time.Hour), true // the test does the ticking
	if err := l.runExpecting(unknown, [3]int{1, 1, 1}, func([3]int) {}); err != nil {
		t.Fatal(err)
	}
	for range idleTicks + 1 {
		l.tick()
	}
	if l.kept.resume != nil || l.watchdog.armed {
		t.Errorf("the coroutine is kept: %t; the timer is set: %t", l.kept.resume != nil, l.watchdog.armed)
	}
}

func TestEndlessGridStops(t *testing.T) {
	for _, group := range [][3]int{{}, {2, 1, 1}} {
		shape := &driver.Shape{Size: [3]int{1 << 30, 1 << 20, 1}, Group: group}
		ctx, cancel := context.WithCancel(t.Context())
		err := new(Launcher).Run(ctx, shape, eachThread(func(at [3]int) {
			if at == [3]int{999, 0, 0} {
				cancel()
			}
		}), 3)
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled: got %v", err)
		}
		err = new(Launcher).Run(t.Context(), shape, eachThread(func(at [3]int) {
			if at == [3]int{999, 0, 0} {
				panic("enough")
			}
		}), 3)
		if err == nil || err.Error() != "enough" {
			t.Errorf("failed: got %v", err)
		}
	}
}

func TestInBubble(t *testing.T) {
	l := new(Launcher)
	launch := func(t *testing.T) {
		sent := make(chan int, 4)
		err := l.runExpecting(short, [3]int{cap(sent), 1, 1}, func(at [3]int) { time.Sleep(time.Microsecond); sent <- at[0] })
		if err != nil || len(sent) != cap(sent) {
			t.Errorf("%d threads ran, with error %v", len(sent), err)
		}
	}
	launch(t)
	synctest.Test(t, launch)
	launch(t)
}
