//go:build unix

// This file calls a peer's kernel in a shared library.

package main

import "github.com/ebitengine/purego"

// A library stays loaded until the program ends.
type library uintptr

func openLibrary(path string) (library, error) {
	handle, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	return library(handle), err
}

type function uintptr

func (l library) find(symbol string) (function, error) {
	f, err := purego.Dlsym(uintptr(l), symbol)
	return function(f), err
}

func (f function) call(words ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(uintptr(f), words...)
	return result
}

// text calls a function that returns a C string.
func (f function) text(word uintptr) string {
	var call func(uintptr) string
	purego.RegisterFunc(&call, uintptr(f))
	return call(word)
}
