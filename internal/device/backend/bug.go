package backend

// Surviving a bug in throng's own compiler.

import (
	"fmt"
	"runtime"
	"strings"
)

// CatchBug turns a panic into *err. It must be deferred itself, by a function
// that compiles a kernel and whose locks are released by defer.
func CatchBug(err *error, kernel func() string) {
	value := recover()
	if value == nil {
		return
	}
	*err = fmt.Errorf("throng: internal error in compiling the kernel %s: %v\n"+
		"\tthis is a bug in throng: please report it with the kernel's source, and run the kernel on the host device meanwhile%s", kernel(), value, panicStack())
}

// panicStack lists the innermost calls that led to the panic that is being recovered.
func panicStack() string {
	var text strings.Builder
	pcs := make([]uintptr, 12)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs)])
	for more := true; more; {
		var f runtime.Frame
		if f, more = frames.Next(); !strings.HasPrefix(f.Function, "runtime.") {
			fmt.Fprintf(&text, "\n\tin %s, line %d", f.Function[strings.LastIndexByte(f.Function, '/')+1:], f.Line)
		}
	}
	return text.String()
}
