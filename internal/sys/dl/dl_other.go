//go:build !linux && !darwin && !windows

package dl

import (
	"fmt"
	"runtime"
)

var errUnsupported = fmt.Errorf("native libraries cannot be loaded on %s", runtime.GOOS)

func open(string) (Library, error) { return 0, errUnsupported }

// Lookup fails.
func (Library) Lookup(string) (uintptr, error) { return 0, errUnsupported }

// Call cannot be reached, since no function can be looked up.
func Call(uintptr, ...uintptr) uintptr { panic(errUnsupported) }

// FloatFunc cannot be reached either.
func FloatFunc(uintptr) func(a, b uintptr) float64 { panic(errUnsupported) }
