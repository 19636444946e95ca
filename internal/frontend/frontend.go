// Package frontend finds the kernels of a Go program, lowers them to IR, and
// rewrites the program's source so that a launch can find that IR again.
package frontend

import "errors"

// Config names the packages to compile, as the go command would be told.
type Config struct {
	Dir        string
	Env        []string // nil means the current environment
	BuildFlags []string // must set the build tag "throng"
	Patterns   []string
	Tests      bool
}

// A Build is the result of compiling a program's kernels.
type Build struct {
	// Files holds what must be overlaid, by absolute path: rewritten sources,
	// whose line directives keep the original positions, and one new file in
	// package link. It is empty if the program does not use throng.
	Files map[string][]byte
	// Refusals are the faults of the kernels that certainly reach a launch,
	// in source order. Each is a finished message of at most six lines.
	Refusals []string
	// Kernels are those that the build can pin down and does not refuse.
	Kernels []Kernel
}

// A Kernel is one launch of one body.
type Kernel struct {
	Name     string // of the Go function; not unique
	Position string // file:line:column
	// Emit returns self-contained source for one of Targets.
	Emit func(target string) (string, error)
}

// A Target is a language that kernels can be emitted in.
type Target struct{ Name, Extension string }

// Targets lists what Kernel.Emit accepts.
var Targets = []Target{{"ir", ".ir"}, {"cpu", ".c"}}

// ErrInvalidGo means that the packages do not load or type-check. The go
// command words such errors best.
var ErrInvalidGo = errors.New("the program is not valid Go")

// Compile loads the packages and compiles their kernels.
func Compile(cfg Config) (*Build, error) { return &Build{}, nil }
