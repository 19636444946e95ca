package jit

// The way into code on amd64.

import "unsafe"

// thunk follows each image, and calls DX on the stack at SI. It is not in Go's
// assembly, as Windows's profiler crashes at a Go PC whose stack it does not know.
var thunk = []byte{
	0x48, 0x89, 0x26, // mov [rsi], rsp
	0x48, 0x89, 0xf4, // mov rsp, rsi
	0xff, 0xd2, // call rdx
	0x48, 0x8b, 0x24, 0x24, // mov rsp, [rsp]
	0xc3, // ret
}

// storeSP stores, through its argument, what SP was before the call.
var storeSP = []byte{
	0x48, 0x8d, 0x44, 0x24, 0x08, // lea rax, [rsp+8]
	0x48, 0x89, 0x07, // mov [rdi], rax
	0xc3, // ret
}

func call(thunk uintptr, argument unsafe.Pointer, stack, entry uintptr)

func flushInstructions([]byte) {} // the caches are coherent
