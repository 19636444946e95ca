//go:build linux || darwin

package conformance

// Pages with a protection of our choice.

import "syscall"

const noAccess, readOnly = syscall.PROT_NONE, syscall.PROT_READ

func mapPages(size, protection int) ([]byte, error) {
	return syscall.Mmap(-1, 0, size, protection, syscall.MAP_ANON|syscall.MAP_PRIVATE)
}

func makeWritable(pages []byte) error {
	return syscall.Mprotect(pages, syscall.PROT_READ|syscall.PROT_WRITE)
}

func unmapPages(pages []byte) error { return syscall.Munmap(pages) }
