//go:build go1.28

package profile

// A Set is a goroutine's labels.
type Set struct{}

// A Label does nothing under this version of Go.
type Label struct{}

// NewLabel returns a label.
func NewLabel(key, value string) *Label { return nil }

// Add does nothing.
func (*Label) Add() *Set { return nil }

// Restore does nothing.
func Restore(*Set) {}
