//go:build !go1.28

// Package osthread tells whether a goroutine is locked to its thread.
package osthread

import _ "unsafe" // for linkname

// MayBeLocked is false only if the calling goroutine is not locked to its thread.
//
// The runtime offers this symbol without a promise. So that no later Go fails
// to link a program, the build constraint admits only those that are known to have it.
//
//go:linkname MayBeLocked runtime.lockedOSThread
func MayBeLocked() bool
