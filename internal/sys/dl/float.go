//go:build (linux || darwin || windows) && !throng_static

package dl

import "github.com/ebitengine/purego"

// FloatFunc binds a function of two integers or pointers that returns a double.
func FloatFunc(function uintptr) (f func(a, b uintptr) float64) {
	purego.RegisterFunc(&f, function)
	return f
}
