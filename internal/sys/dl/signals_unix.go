//go:build linux || darwin

// This file keeps native libraries from taking over Go's signal handlers.

package dl

import (
	"runtime"
	"sync"
	"syscall"
	"unsafe"
)

// An action has room for any system's struct sigaction.
type action struct {
	handler uintptr
	_       [248]byte
}

const sigIgnore = 1 // SIG_IGN, which follows SIG_DFL

var sigaction = sync.OnceValues(func() (uintptr, error) {
	name := "libc.so.6"
	if runtime.GOOS == "darwin" {
		name = "/usr/lib/libSystem.B.dylib"
	}
	libc, err := Open(name)
	if err != nil {
		return 0, err
	}
	return libc.Lookup("sigaction")
})

var kept struct {
	sync.Mutex
	callers int
	actions [32]action // as the first of those callers found them
}

// KeepSignals calls f, and undoes what the libraries that it calls do to the
// handling of signals. Those built on LLVM install handlers for a dozen, with
// which a Go program would die of a signal that it means to catch.
func KeepSignals(f func()) {
	function, err := sigaction()
	if err != nil {
		f()
		return
	}
	get := func(signal int, a *action) { Call(function, uintptr(signal), 0, uintptr(unsafe.Pointer(a))) }

	kept.Lock()
	if kept.callers++; kept.callers == 1 {
		for signal := 1; signal < len(kept.actions); signal++ {
			get(signal, &kept.actions[signal])
		}
	}
	kept.Unlock()

	defer func() {
		kept.Lock()
		defer kept.Unlock()
		kept.callers--
		goHandler := kept.actions[syscall.SIGSEGV].handler
		for signal := 1; signal < len(kept.actions); signal++ {
			var now action
			get(signal, &now)
			// Any other change is one that package os/signal has made meanwhile.
			if old := &kept.actions[signal]; now.handler != old.handler && now.handler != goHandler && now.handler > sigIgnore {
				Call(function, uintptr(signal), uintptr(unsafe.Pointer(old)), 0)
			}
		}
	}()
	f()
}
