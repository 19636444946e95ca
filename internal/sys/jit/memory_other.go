//go:build !linux && !darwin && !windows

package jit

func mapMemory(int) ([]byte, error) { return nil, errUnsupported }
func unmap([]byte)                  {}
func makeGuard([]byte) error        { return errUnsupported }
func makeExecutable([]byte) error   { return errUnsupported }
