package dl

import "unsafe"

// CallWith calls a function that takes one pointer, to memory that is not on a
// goroutine's stack. It allocates nothing, and costs a third of what Call does.
func CallWith(function uintptr, argument unsafe.Pointer) { cgocall(function, argument) }

// The runtime keeps this symbol stable, and purego calls through it too: go.dev/issue/67401.
//
//go:linkname cgocall runtime.cgocall
func cgocall(function uintptr, argument unsafe.Pointer) int32
