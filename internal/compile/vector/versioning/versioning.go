// Package versioning makes the fast version of a kernel: one that assumes what holds for
// nearly all threads, behind guards. A gang whose guard fails has had no effect yet, and is
// run again by the general version, which reports failures.
package versioning

import (
	"slices"

	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// The passes. Without SplitRows there is no such version, and the others need it to have run.
var (
	SplitRows     = opt.Define("split-rows", splitRows)
	GuardLoops    = opt.Define("guard-loops", guardLoops)
	GuardClusters = opt.Define("guard-clusters", guardClusters)
	GuardChecks   = opt.Define("guard-checks", guardChecks)
	SpeculateInts = opt.Define("speculate-ints", speculateInts)
	MergeGuards   = opt.Define("merge-guards", mergeGuards)
)

// Endless is the length of a span that nothing limits.
const Endless = 1 << 62

// SpanOf returns the place of a version's Span in its body. Without one, -1, it would give every gang up.
func SpanOf(f *ir.Func) int {
	return slices.IndexFunc(f.Body, func(in *ir.Instr) bool { return in.Op == ir.Span })
}

// PerGang returns the part of a version that runs for each gang.
func PerGang(f *ir.Func) []*ir.Instr { return f.Body[SpanOf(f)+1:] }
