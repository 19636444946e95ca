//go:build !linux

package dl

func isStatic() bool { return false }
