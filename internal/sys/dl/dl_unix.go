//go:build (linux || darwin) && !throng_static

package dl

import (
	"runtime"

	"github.com/ebitengine/purego"
)

// Available reports whether this build of the program can load any library.
const Available = true

func open(path string) (Library, error) {
	// The text of an error is fetched by a second call, and belongs to the thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	handle, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	return Library(handle), err
}

// Lookup returns the address of a function.
func (l Library) Lookup(name string) (uintptr, error) { return purego.Dlsym(uintptr(l), name) }

// Call calls a function that takes integers and pointers.
//
//go:uintptrescapes
func Call(function uintptr, args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(function, args...)
	return result
}
