//go:build go1.28

package osthread

// MayBeLocked cannot tell under this version of Go.
func MayBeLocked() bool { return true }
