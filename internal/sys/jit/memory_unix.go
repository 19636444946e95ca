//go:build linux || darwin

package jit

// Mapping and protecting memory. macOS needs no MAP_JIT for pages that are
// never writable and executable at once, outside its hardened runtime.

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"
)

func mapMemory(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
}

func unmap(memory []byte) { _ = unix.Munmap(memory) } // a failure only leaks

func makeGuard(memory []byte) error { return unix.Mprotect(memory, unix.PROT_NONE) }

func makeExecutable(memory []byte) error {
	if err := checkSignature(); err != nil {
		return err
	}
	// In this order, no core can have fetched stale instructions, so none needs a barrier.
	flushInstructions(memory)
	switch err := unix.Mprotect(memory, unix.PROT_READ|unix.PROT_EXEC); {
	case errors.Is(err, unix.EACCES) || errors.Is(err, unix.EPERM):
		return fmt.Errorf("%w (mprotect: %w)", ErrForbidden, err)
	case err != nil:
		return fmt.Errorf("cannot make code executable: %w", err)
	}
	return nil
}
