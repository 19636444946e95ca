//go:build linux || darwin

package pages

import "syscall"

// The protections.
const NoAccess, ReadOnly = syscall.PROT_NONE, syscall.PROT_READ

// Map returns new pages.
func Map(size, protection int) ([]byte, error) {
	return syscall.Mmap(-1, 0, size, protection, syscall.MAP_ANON|syscall.MAP_PRIVATE)
}

// MakeWritable lets pages be read and written.
func MakeWritable(pages []byte) error {
	return syscall.Mprotect(pages, syscall.PROT_READ|syscall.PROT_WRITE)
}

// Unmap frees what Map has returned.
func Unmap(pages []byte) error { return syscall.Munmap(pages) }
