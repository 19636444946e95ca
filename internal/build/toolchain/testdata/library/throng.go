// Package throng stands in for the library in tests of the overlay.
package throng

import "runtime"

// File returns the name that this file has in stack traces.
func File() string {
	_, file, _, _ := runtime.Caller(0)
	return file
}
