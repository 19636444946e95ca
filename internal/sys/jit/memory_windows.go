package jit

// Mapping and protecting memory. It is committed at once, so large frames need no probes.

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
)

func mapMemory(size int) ([]byte, error) {
	at, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&at)), size), nil
}

func unmap(memory []byte) { _ = windows.VirtualFree(address(memory), 0, windows.MEM_RELEASE) } // a failure only leaks

func protect(memory []byte, protection uint32) error {
	var old uint32
	return windows.VirtualProtect(address(memory), uintptr(len(memory)), protection, &old)
}

func makeGuard(memory []byte) error { return protect(memory, windows.PAGE_NOACCESS) }

var flushInstructionCache = windows.NewLazySystemDLL("kernel32.dll").NewProc("FlushInstructionCache")

func makeExecutable(memory []byte) error {
	switch err := protect(memory, windows.PAGE_EXECUTE_READ); {
	case errors.Is(err, windows.ERROR_DYNAMIC_CODE_BLOCKED) || errors.Is(err, windows.ERROR_ACCESS_DENIED):
		return fmt.Errorf("%w (VirtualProtect: %w)", ErrForbidden, err)
	case err != nil:
		return fmt.Errorf("cannot make code executable: %w", err)
	}
	if ok, _, err := flushInstructionCache.Call(uintptr(windows.CurrentProcess()), address(memory), uintptr(len(memory))); ok == 0 {
		return fmt.Errorf("cannot flush the instruction cache: %w", err)
	}
	return nil
}
