// This file tells whether the program is linked statically.

package dl

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// isStatic looks among the program's headers for one that names a dynamic loader.
var isStatic = sync.OnceValue(func() bool {
	const atPhdr, atPhent, atPhnum, ptInterp = 3, 4, 5, 3
	vector, _ := unix.Auxv() // a program that cannot see its own is a shared library
	values := map[uintptr]uintptr{}
	for _, pair := range vector {
		values[pair[0]] = pair[1]
	}
	for i := range values[atPhnum] {
		header := Bytes(values[atPhdr]+i*values[atPhent], 4)
		if *(*uint32)(unsafe.Pointer(&header[0])) == ptInterp {
			return false
		}
	}
	return values[atPhnum] > 0
})
