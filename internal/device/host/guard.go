package host

// Turning a kernel's panic, or its call of runtime.Goexit, into the launch's failure.

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/throng/throng/internal/compile/blame"
	"github.com/throng/throng/internal/device/driver"
)

// guard runs threads, and makes a panic of the one at the cursor the launch's failure.
func (l *Launcher) guard(c *Cursor, run func()) {
	finished := false
	defer func() {
		if !finished {
			l.blame(c, recover())
		}
	}()
	run()
	finished = true
}

func (l *Launcher) blame(c *Cursor, recovered any) {
	message := "kernel called runtime.Goexit"
	if a, ok := recovered.(abort); ok {
		if a.err != nil {
			l.fail(a.err)
		}
		return
	} else if recovered != nil {
		message = fmt.Sprint(recovered)
	}
	l.fail(&driver.Panic{Message: message, Thread: c.index(), Stack: kernelStack()})
}

// kernelStack returns the frames between a panic and the call of the kernel.
// It must be called while the panic's deferred functions run.
func kernelStack() []driver.Frame {
	pcs := make([]uintptr, 128)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(4, pcs)])
	var stack []driver.Frame
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		if strings.HasSuffix(f.Function, "/throng.hostBody.Row") {
			break
		}
		if !strings.HasPrefix(f.Function, "runtime.") && !blame.IsPlumbing(f.Function) {
			stack = append(stack, driver.Frame{Function: f.Function, File: f.File, Line: f.Line})
		}
	}
	return stack
}
