//go:build !throng_static

package dl

import (
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// Available reports whether this build of the program can load any library.
const Available = true

func open(path string) (Library, error) {
	search := uintptr(windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if filepath.IsAbs(path) {
		search |= windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR // an error with any other path
	}
	handle, err := windows.LoadLibraryEx(path, 0, search)
	return Library(handle), err
}

// Lookup returns the address of a function.
func (l Library) Lookup(name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(l), name)
}

// Call calls a function that takes integers and pointers.
//
//go:uintptrescapes
func Call(function uintptr, args ...uintptr) uintptr {
	result, _, _ := syscall.SyscallN(function, args...)
	return result
}
