package abi

import (
	"unsafe"

	"github.com/throng/throng/internal/ir"
)

// A Tally tells the host of an analysis.Tally. Before it calls a worker, the host says in a word of its
// scratch memory how to update the root: Atomically, Logged, or else plainly, at the address that the word holds.
type Tally struct {
	Root int   // its position among the kernel's
	Word int64 // its offset
	Adds bool  // as in analysis.Tally
	// MayLog says that the code takes Logged.
	MayLog bool
	// Sum is not zero if the address may be that of a worker's own sums, of this type, for the host to add to the root.
	Sum ir.Type
}

// WordOf returns the tally's word for a worker, which is in one allocation with its scratch memory.
func (t Tally) WordOf(w *Worker) *uintptr {
	return (*uintptr)(unsafe.Add(unsafe.Pointer(w), int64(w.Scratch-uintptr(unsafe.Pointer(w)))+t.Word))
}

// The ways of updating a tally that workers share.
const (
	Atomically = iota
	// Logged additions wait in a worker's log. It makes them plainly and in order, while it holds the launch's Lock.
	Logged
)
