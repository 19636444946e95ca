// This file says what a column of the table is, and holds the two that run Go.

package main

import (
	"runtime"
	"strings"

	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/internal/bound"
)

// A contender is one way of running the kernels.
type contender interface {
	name() string
	// about gives the version and settings.
	about() string
	// variants returns at least one build of the named kernel, bound to p.
	variants(kernel string, p kernels.Problem) ([]variant, error)
}

// A variant is one build of a kernel. A contender is scored by its fastest.
type variant struct {
	label string // empty if there is no other
	run   func() error
}

type throngDevice struct{ dev *throng.Device }

func (throngDevice) name() string { return "throng" }

func (t throngDevice) about() string {
	info := t.dev.Info()
	return strings.TrimSpace("device "+info.ID+", "+info.Name+" "+info.Version) + "; bounds checks on, no fusing"
}

func (t throngDevice) variants(_ string, p kernels.Problem) ([]variant, error) {
	if p.For != nil {
		return []variant{{run: func() error { return t.dev.For(p.N, p.For) }}}, nil
	}
	return []variant{{run: func() error { return t.dev.For2(p.Width, p.N, p.For2) }}}, nil
}

type plainGo struct{}

func (plainGo) name() string { return "Go" }

func (plainGo) about() string {
	if goFuses {
		return runtime.Version() + ", which fuses here: for equal results, build with -gcflags=all=-d=fmahash=qn"
	}
	return runtime.Version() + ", the same closures on goroutines"
}

// goFuses tells whether Go skips the rounding of a product that it adds to,
// as it does on arm64. This product rounds to 1.
var goFuses = multiplyAdd(1+0x1p-30, 1-0x1p-30, -1) != 0

//go:noinline
func multiplyAdd(a, b, c float64) float64 { return a*b + c }

func (plainGo) variants(_ string, p kernels.Problem) ([]variant, error) {
	return []variant{{run: func() error { runPlain(p); return nil }}}, nil
}

// runPlain calls the closures as a plain build would, without the throng command's wrappers.
func runPlain(p kernels.Problem) {
	width, for1, for2 := p.Width, bound.Unwrap(p.For), bound.Unwrap(p.For2)
	inChunks(p, func(lo, hi int) {
		if for1 != nil {
			for i := lo; i < hi; i++ {
				for1(i)
			}
			return
		}
		for y := lo; y < hi; y++ {
			for x := range width {
				for2(x, y)
			}
		}
	})
}
