package opencl

import (
	"os"
	"os/signal"
	"syscall"
	"testing"
	"unsafe"

	"github.com/throng/throng/internal/testing/throngtest"
)

// handlers asks the system itself for the handler of each standard signal.
func handlers(t *testing.T) (all [32]uintptr) {
	for s := 1; s < len(all); s++ {
		var action [8]uintptr
		if _, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(s), 0, uintptr(unsafe.Pointer(&action)), 8, 0, 0); errno != 0 {
			t.Fatal(errno)
		}
		all[s] = action[0]
	}
	return all
}

func TestSignalHandlersSurvive(t *testing.T) {
	throngtest.NeedFull(t)
	// Without its own handler, PoCL installs LLVM's later.
	for _, own := range []string{"1", "0"} {
		t.Run("POCL_SIGFPE_HANDLER="+own, func(t *testing.T) {
			t.Setenv("POCL_SIGFPE_HANDLER", own)
			t.Setenv("POCL_CACHE_DIR", t.TempDir())
			throngtest.WithOpenCL(t, func() {
				caught := make(chan os.Signal, 1)
				signal.Notify(caught, syscall.SIGUSR1)
				want := handlers(t)
				for _, c := range Devices() {
					if err := exercise(c); err != nil {
						t.Error(err)
					}
					if got := handlers(t); got != want {
						t.Fatalf("after %s the handlers are\n%x, want\n%x", c.Version, got, want)
					}
				}
				if err := syscall.Kill(os.Getpid(), syscall.SIGUSR1); err != nil {
					t.Fatal(err)
				}
				<-caught
			}, usable...)
		})
	}
}
