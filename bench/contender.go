// This file says what a column of the table is.

package main

import (
	"errors"
	"reflect"
	"slices"
	"unsafe"

	"github.com/throng/throng/bench/kernels"
)

// A contender is one way of running the kernels.
type contender interface {
	name() string
	// about gives the version and settings.
	about() string
	// enter binds the named kernel to p, or returns errNoVersion.
	enter(kernel string, p kernels.Problem) (entry, error)
}

var errNoVersion = errors.New("it has no version of this kernel")

// An entry has at least one build of a kernel, and the data where they need it.
type entry struct {
	variants []variant
	residence
}

// A variant is one build of a kernel. A contender is scored by its fastest.
type variant struct {
	label string // empty if there is no other
	run   func(batch) error
}

// A batch is the launches that are timed together.
type batch struct {
	launches int
	queued   bool // only the last is waited for
}

var once = batch{launches: 1}

// waited makes a run of a launch that returns when it has ended.
func waited(launch func() error) func(batch) error {
	return func(b batch) (err error) {
		for i := 0; i < b.launches && err == nil; i++ {
			err = launch()
		}
		return err
	}
}

// A residence keeps a problem's data on a device, so that no run copies any.
type residence interface {
	// push copies the problem's Out to the device, and pull copies it back.
	push() error
	pull() error
	release() error
}

// inPlace is the residence of a contender that uses the host's memory.
type inPlace struct{}

func (inPlace) push() error    { return nil }
func (inPlace) pull() error    { return nil }
func (inPlace) release() error { return nil }

// only is the entry of a contender that has one build, and uses the host's memory.
func only(launch func() error) entry { return entry{[]variant{{run: waited(launch)}}, inPlace{}} }

// memoryOf returns the bytes of a slice's elements, or of what a pointer points to.
func memoryOf(arg any) []byte {
	v := reflect.ValueOf(arg)
	size := int(v.Type().Elem().Size())
	if isSlice(arg) {
		size *= v.Len()
	}
	return unsafe.Slice((*byte)(v.UnsafePointer()), size)
}

// residentOut returns the bytes of p.Out, or none if it stays on the host.
func residentOut(p kernels.Problem) []byte {
	if slices.ContainsFunc(p.Args, func(arg any) bool { return isSlice(arg) && word(arg) == word(p.Out) }) {
		return memoryOf(p.Out)
	}
	return nil
}

// word returns an int or an address as a C function takes it. Whole words allow
// the cheapest call. The data is on the heap, where Go does not move it.
func word(arg any) uintptr {
	if n, ok := arg.(int); ok {
		return uintptr(n)
	}
	return reflect.ValueOf(arg).Pointer()
}

func isSlice(arg any) bool { return reflect.TypeOf(arg).Kind() == reflect.Slice }
