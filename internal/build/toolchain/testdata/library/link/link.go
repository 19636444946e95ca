// Package link is completed by a generated file.
package link

var generated = "not generated"

// Bind is generic, as the real one is.
func Bind[S ~string](S) S { return S(generated) }
