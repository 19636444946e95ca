// Package soften rewrites linked kernels for devices that lack float64 or
// 64-bit atomics. Its passes do not change the function they are given.
package soften

// This file holds what the passes share.

import (
	"cmp"

	"github.com/throng/throng/internal/driver"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/opt"
)

// sweptCopy returns a copy of f without unused values. They share only roots and positions.
func sweptCopy(f *ir.Func) *ir.Func {
	return opt.Sweep(ir.Replace(f, func(*ir.Rewriter, *ir.Instr) bool { return false }))
}

// find returns the first instruction that matches, or nil.
func find(f *ir.Func, matches func(*ir.Instr) bool) *ir.Instr {
	for in := range ir.All(f.Body) {
		if matches(in) {
			return in
		}
	}
	return nil
}

// userLine returns the innermost line of the user's code that leads to in or,
// if the kernel is a library's, of that library's.
func userLine(in *ir.Instr) *ir.Pos {
	var library *ir.Pos
	for at := in.Pos; at != nil; at = at.Caller {
		switch {
		case at.Func == nil || at.Func.Flags&ir.Wrapper != 0:
		case at.Func.Flags&ir.Library == 0:
			return at
		case library == nil && !driver.IsPlumbing(at.Func.Name):
			library = at
		}
	}
	return cmp.Or(library, in.Pos, &ir.Pos{})
}
