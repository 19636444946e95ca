package dl

// Strings and bytes that cross between Go and C.

import "unsafe"

// CString returns a copy of s that ends in a 0. It is Go's memory.
func CString(s string) unsafe.Pointer { return unsafe.Pointer(unsafe.StringData(s + "\x00")) }

// Bytes returns memory that a library owns.
func Bytes(address uintptr, size int64) []byte {
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
}

// String copies a C string that a library owns, given its address or 0.
func String(address uintptr) string {
	var n int64
	for address != 0 && Bytes(address, n+1)[n] != 0 {
		n++
	}
	return string(Bytes(address, n))
}
