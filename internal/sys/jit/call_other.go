//go:build !amd64 && !arm64

package jit

import "unsafe"

var thunk, storeSP []byte

// call cannot be reached, since no code can be loaded.
func call(uintptr, unsafe.Pointer, uintptr, uintptr) {}

func flushInstructions([]byte) {}
