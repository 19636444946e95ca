// Package asm has a function that is not written in Go.
package asm

// Pause does nothing.
func Pause()
