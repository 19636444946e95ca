//go:build !(linux || darwin || windows)

package pages

import "errors"

// The protections.
const NoAccess, ReadOnly = 0, 1

// Map fails on this system.
func Map(int, int) ([]byte, error) { return nil, errors.ErrUnsupported }

// MakeWritable fails too.
func MakeWritable([]byte) error { return errors.ErrUnsupported }

// Unmap fails too.
func Unmap([]byte) error { return errors.ErrUnsupported }
