package batch

// Hard conditions, under which some of the kernels are compiled and run.

import (
	"io"
	"os"
	"runtime/debug"
	"runtime/pprof"
	"syscall"
	"time"

	"github.com/throng/throng/internal/compile/emit/mach"
	"github.com/throng/throng/internal/compile/opt"
)

// preempt is SIGURG on Linux, which Go's runtime takes at any time, and which others ignore or refuse.
const preempt = syscall.Signal(0x17)

// stress leaves one kernel in three few registers. For half, each pass and the allocation of registers are verified,
// which doubles the time to compile. One in fifty runs with GOGC=1, the profiler and a stream of signals.
func stress(seed uint64) (stop func()) {
	opt.Strict = seed%2 == 0
	if mach.Scarce = seed%3 == 0; seed%50 != 0 {
		return func() {}
	}
	percent, done := debug.SetGCPercent(1), make(chan struct{})
	_ = pprof.StartCPUProfile(io.Discard) // it fails only if one is running
	go func() {
		self, _ := os.FindProcess(os.Getpid())
		for tick := time.Tick(100 * time.Microsecond); ; {
			select {
			case <-tick:
				_ = self.Signal(preempt)
			case <-done:
				return
			}
		}
	}()
	return func() {
		close(done)
		pprof.StopCPUProfile()
		debug.SetGCPercent(percent)
	}
}
