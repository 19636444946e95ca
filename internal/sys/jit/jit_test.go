//go:build (amd64 || arm64) && (linux || darwin || windows)

package jit

import (
	"io"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/throng/throng/internal/testing/throngtest"
)

// An errand is the argument of exercise, which fills a frame, counts the call,
// spins while it is held, and notes any damage to the frame.
type errand struct {
	hold   atomic.Int64
	frame  int64 // bytes: a multiple of 16, and not 0
	calls  atomic.Int64
	damage int64
}

func load(t testing.TB, stack int64) *Code {
	t.Helper()
	const padding = 100
	c, err := Load(append(make([]byte, padding), exercise...), padding, stack)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// hold starts a call, which goes on until release.
func hold(t *testing.T, c *Code, frame int64) (release func()) {
	e, done := &errand{frame: frame}, make(chan struct{})
	e.hold.Store(1)
	go func() {
		c.Call(unsafe.Pointer(e))
		close(done)
	}()
	for e.calls.Load() == 0 {
		time.Sleep(100 * time.Microsecond)
	}
	return func() {
		e.hold.Store(0)
		if <-done; e.damage != 0 {
			t.Error("the frame was overwritten")
		}
	}
}

func TestCheck(t *testing.T) {
	if err := Check(); err != nil {
		t.Fatal(err)
	}
}

func TestAlignment(t *testing.T) {
	c, err := Load(storeSP, 0, 24)
	if err != nil {
		t.Fatal(err)
	}
	var sp uintptr
	if c.Call(unsafe.Pointer(&sp)); sp == 0 || sp%64 != 0 || c.Address()%4096 != 0 {
		t.Errorf("SP is %#x, and the image is at %#x", sp, c.Address())
	}
}

func TestFrames(t *testing.T) {
	for _, frame := range []int64{16, 64<<10 - reserve, 64<<10 - reserve + 16, 1 << 20, 9 << 20} {
		e := &errand{frame: frame}
		if load(t, frame).Call(unsafe.Pointer(e)); e.calls.Load() != 1 || e.damage != 0 {
			t.Errorf("got %+v", e)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		image []byte
		entry int
		stack int64
		want  string
	}{{nil, 0, 0, "outside an image"}, {storeSP, -1, 0, "outside an image"}, {storeSP, 0, -1, "limit"}, {storeSP, 0, MaxStack + 1, "limit"}} {
		if _, err := Load(c.image, c.entry, c.stack); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v for %+v", err, c)
		}
	}
}

func TestWarmCallAllocatesNothing(t *testing.T) {
	c, e := load(t, 16), &errand{frame: 16}
	if n := testing.AllocsPerRun(100, func() { c.Call(unsafe.Pointer(e)); c.CallBriefly(unsafe.Pointer(e)) }); n != 0 {
		t.Errorf("a call allocates %v times", n)
	}
}

// With one processor, the test goes on only if each call has given that up.
func TestRuntimeCarriesOn(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	load(t, 16).Call(unsafe.Pointer(&errand{frame: 16})) // so that the first takes the processor's own stack
	for range 3 {
		defer hold(t, load(t, 4096), 4096)() // nothing else keeps the code
	}
	for range 3 {
		load(t, 16).CallBriefly(unsafe.Pointer(&errand{frame: 16}))
		runtime.GC()
	}
	stacks := make([]byte, 1<<20)
	if n := strings.Count(string(stacks[:runtime.Stack(stacks, true)]), "jit.(*Code).Call("); n != 3 {
		t.Errorf("tracebacks show %d calls, want 3", n)
	}
}

// storm loads, calls and drops code under the collector, the profiler, the tracer and whatever disturb does.
func storm(t *testing.T, disturb func()) {
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	if pprof.StartCPUProfile(io.Discard) == nil {
		defer pprof.StopCPUProfile()
	}
	if trace.Start(io.Discard) == nil {
		defer trace.Stop()
	}
	length := 300 * time.Millisecond
	if throngtest.Full() {
		length *= 10
	}
	var callers sync.WaitGroup
	var over atomic.Bool
	shared := load(t, 64<<10)
	for _, frame := range []int64{16, 16, 1024, 64 << 10} {
		callers.Go(func() {
			for ok := true; ok; ok = !over.Load() {
				own, err := Load(exercise, 0, frame)
				if err != nil {
					t.Error(err)
					return
				}
				e := &errand{frame: frame}
				for range 500 {
					own.Call(unsafe.Pointer(e))
					own.CallBriefly(unsafe.Pointer(e))
					shared.Call(unsafe.Pointer(e))
				}
				// Go clears memory from a register that the code has clobbered.
				if zeros := cleared(); e.calls.Load() != 1500 || e.damage != 0 || zeros != [8]int64{} {
					t.Errorf("got %+v and %v", e, zeros)
				}
			}
		})
	}
	for start := time.Now(); time.Since(start) < length; {
		disturb()
	}
	over.Store(true)
	callers.Wait()
}

//go:noinline
func cleared() (zeros [8]int64) { return zeros }

func TestStormOfCollections(t *testing.T) { storm(t, runtime.GC) }

func BenchmarkCall(b *testing.B) {
	c, err := Load(storeSP, 0, 0)
	if err != nil {
		b.Fatal(err)
	}
	for sp := new(uintptr); b.Loop(); {
		c.Call(unsafe.Pointer(sp))
	}
}
