//go:build (!linux && !darwin && !windows) || throng_static

package dl

import "errors"

// Available reports whether this build of the program can load any library.
const Available = false

var errUnsupported = errors.New("this build of the program cannot load native libraries")

func open(string) (Library, error) { return 0, errUnsupported }

// Lookup fails.
func (Library) Lookup(string) (uintptr, error) { return 0, errUnsupported }

// Call cannot be reached, since no function can be looked up.
func Call(uintptr, ...uintptr) uintptr { panic(errUnsupported) }

// FloatFunc cannot be reached either.
func FloatFunc(uintptr) func(a, b uintptr) float64 { panic(errUnsupported) }
