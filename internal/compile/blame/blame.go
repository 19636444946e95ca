// Package blame says whose fault it is that a kernel cannot run. It imports nothing,
// so that a program which has no compiler can have it too.
package blame

import (
	"errors"
	"strings"
)

// What a refusal can be.
var (
	ErrNotCompiled = errors.New("kernels are not compiled")
	ErrUnsupported = errors.New("throng: not supported on this device")
)

// IsPlumbing reports whether a function is part of throng's own way of running
// kernels. Stacks leave those out, so that they start at the user's line.
func IsPlumbing(function string) bool {
	const module = "github.com/throng/throng"
	return strings.HasPrefix(function, module+".") || strings.HasPrefix(function, module+"/internal/devlib") ||
		strings.HasPrefix(function, module+"/internal/device/host.")
}
