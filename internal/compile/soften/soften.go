// Package soften rewrites linked kernels for devices that lack float64 or
// 64-bit atomics. Its passes do not change the function they are given.
package soften

// This file holds what the passes share.

import (
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// sweptCopy returns a copy of f without unused values. They share only roots and positions.
func sweptCopy(f *ir.Func) *ir.Func {
	return opt.Sweep(ir.Replace(f, func(*ir.Rewriter, *ir.Instr) bool { return false }))
}

func countUses(region []*ir.Instr) map[*ir.Value]int {
	uses := map[*ir.Value]int{}
	for in := range ir.All(region) {
		for _, v := range in.Args {
			uses[v]++
		}
	}
	return uses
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
