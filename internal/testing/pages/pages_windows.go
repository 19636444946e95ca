package pages

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// The protections.
const NoAccess, ReadOnly = windows.PAGE_NOACCESS, windows.PAGE_READONLY

// Map returns new pages.
func Map(size int, protection uint32) ([]byte, error) {
	at, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE|windows.MEM_COMMIT, protection)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&at)), size), nil
}

// MakeWritable lets pages be read and written.
func MakeWritable(pages []byte) error {
	return windows.VirtualProtect(uintptr(unsafe.Pointer(&pages[0])), uintptr(len(pages)), windows.PAGE_READWRITE, new(uint32))
}

// Unmap frees what Map has returned.
func Unmap(pages []byte) error {
	return windows.VirtualFree(uintptr(unsafe.Pointer(&pages[0])), 0, windows.MEM_RELEASE)
}
