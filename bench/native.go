//go:build unix

// This file calls a peer's kernel in a shared library.

package main

import (
	"reflect"
	"runtime"

	"github.com/ebitengine/purego"

	"github.com/throng/throng/bench/kernels"
)

// A library stays loaded until the program ends.
type library uintptr

func openLibrary(path string) (library, error) {
	handle, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	return library(handle), err
}

// bind returns a run of the C function symbol(lo, hi, p.Args...) over all of p.
func (l library) bind(symbol string, p kernels.Problem) (func() error, error) {
	function, err := purego.Dlsym(uintptr(l), symbol)
	if err != nil {
		return nil, err
	}
	// Whole words allow SyscallN, the cheapest call. The data is on the heap,
	// where Go does not move it.
	words := make([]uintptr, len(p.Args))
	for i, arg := range p.Args {
		if n, ok := arg.(int); ok {
			words[i] = uintptr(n)
		} else {
			words[i] = reflect.ValueOf(arg).Pointer()
		}
	}
	return func() error {
		inChunks(p, func(lo, hi int) {
			purego.SyscallN(function, append([]uintptr{uintptr(lo), uintptr(hi)}, words...)...)
		})
		runtime.KeepAlive(p.Args)
		return nil
	}, nil
}
