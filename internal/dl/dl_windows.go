package dl

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// Open loads a library.
func Open(path string) (Library, error) {
	handle, err := windows.LoadLibraryEx(path, 0, windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR|windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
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
