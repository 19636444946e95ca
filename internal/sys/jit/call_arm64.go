package jit

// The way into code on arm64.

import (
	"encoding/binary"
	"unsafe"
)

// thunk follows each image, and calls R2 on the stack at R1. It is not in Go's
// assembly, as Windows's profiler crashes at a Go PC whose stack it does not know.
var thunk = instructions(
	0x910003e3, // mov x3, sp
	0xa9007823, // stp x3, x30, [x1]
	0x9100003f, // mov sp, x1
	0xd63f0040, // blr x2
	0xa9407be3, // ldp x3, x30, [sp]
	0x9100007f, // mov sp, x3
	0xd65f03c0, // ret
)

// storeSP stores, through its argument, what SP was before the call.
var storeSP = instructions(
	0x910003e1, // mov x1, sp
	0xf9000001, // str x1, [x0]
	0xd65f03c0, // ret
)

func instructions(words ...uint32) (code []byte) {
	for _, word := range words {
		code = binary.LittleEndian.AppendUint32(code, word)
	}
	return code
}

func call(thunk uintptr, argument unsafe.Pointer, stack, entry uintptr)

// flushInstructions makes what was stored in memory visible to every core's instruction fetch.
//
//go:noescape
func flushInstructions(memory []byte)
