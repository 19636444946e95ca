// This file runs the kernels as plain Go.

package main

import (
	"runtime"

	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/internal/sys/bound"
)

type plainGo struct{}

func (plainGo) name() string { return "Go" }

func (plainGo) about() string {
	if goFuses {
		return runtime.Version() + ", which fuses here: for equal results, build with -gcflags=all=-d=fmahash=qn"
	}
	return runtime.Version() + ", the same closures on goroutines, called through a func value, which is slower than a loop; " +
		"where the notes say loop, the loop that one would write without throng, and where they say serial, that loop on one thread"
}

// goFuses tells whether Go skips the rounding of a product that it adds to,
// as it does on arm64. This product rounds to 1.
var goFuses = multiplyAdd(1+0x1p-30, 1-0x1p-30, -1) != 0

//go:noinline
func multiplyAdd(a, b, c float64) float64 { return a*b + c }

func (plainGo) enter(_ string, p kernels.Problem) (entry, error) {
	e := only(func() error { runPlain(p); return nil })
	if p.Plain != nil {
		e.variants[0].label = "serial"
	} else if p.Loop != nil {
		e.variants[0].label = "loop"
	}
	return e, nil
}

// runPlain runs the problem's loop. Failing that it calls the closures as a plain build would, without the throng command's wrappers.
func runPlain(p kernels.Problem) {
	if p.Plain != nil {
		p.Plain()
		return
	}
	if p.Loop != nil {
		inChunks(p, p.Loop)
		return
	}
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
