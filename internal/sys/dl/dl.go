// Package dl loads native libraries without cgo. None is ever unloaded.
package dl

// A Library is a loaded library.
type Library uintptr
