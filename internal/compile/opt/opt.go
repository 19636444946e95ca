// Package opt holds the target-neutral analyses and passes.
package opt

import (
	"fmt"

	"github.com/throng/throng/internal/ir"
)

// A Pass returns a function that means the same as f, and may reuse its parts.
type Pass func(f *ir.Func) *ir.Func

// Strict makes Run verify the result of every pass. Tests set it.
var Strict bool

// Run applies passes in order.
func Run(f *ir.Func, passes ...Pass) *ir.Func {
	for i, pass := range passes {
		f = pass(f)
		if Strict {
			if err := ir.Verify(f); err != nil {
				panic(fmt.Sprintf("after pass %d: %v\n%s", i, err, f))
			}
		}
	}
	return f
}

// Specialise is what every back end first does to a linked kernel.
func Specialise(f *ir.Func, facts Facts) *ir.Func {
	return Run(f, ApplyGrid(facts), Tighten(facts), Clean, Tighten(facts), Legalise, Fuse, Hoist, Clean)
}

// maxRounds bounds the time spent on passes that keep finding a little more.
const maxRounds = 12

// Clean repeats the passes that expose work for each other, until they find none.
func Clean(f *ir.Func) *ir.Func {
	f = Run(f, Sweep)
	for range maxRounds {
		before := census(f)
		f = Run(f, Unchain, Promote, Simplify, Sweep)
		if census(f) == before {
			break
		}
	}
	return f
}

// census is a cheap fingerprint that changes when a pass has done something.
func census(f *ir.Func) (sum uint64) {
	for in := range ir.All(f.Body) {
		sum += (uint64(in.Op)*0x9e3779b97f4a7c15)>>7 + uint64(len(in.Results))
	}
	return sum
}
