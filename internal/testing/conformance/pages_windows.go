package conformance

// Pages with a protection of our choice.

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

const noAccess, readOnly = windows.PAGE_NOACCESS, windows.PAGE_READONLY

func mapPages(size int, protection uint32) ([]byte, error) {
	at, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE|windows.MEM_COMMIT, protection)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&at)), size), nil
}

func makeWritable(pages []byte) error {
	return windows.VirtualProtect(uintptr(unsafe.Pointer(&pages[0])), uintptr(len(pages)), windows.PAGE_READWRITE, new(uint32))
}

func unmapPages(pages []byte) error {
	return windows.VirtualFree(uintptr(unsafe.Pointer(&pages[0])), 0, windows.MEM_RELEASE)
}
