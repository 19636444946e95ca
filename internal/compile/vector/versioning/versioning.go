// Package versioning makes the fast version of a kernel: one that assumes what holds for
// nearly all threads, behind guards. A gang whose guard fails has had no effect yet, and is
// run again by the general version, which reports failures.
package versioning

import (
	"cmp"
	"slices"

	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// The passes. Without SplitRows there is no such version, and the others need it to have run.
var (
	Preload       = opt.Define("preload", preload) // comes before it
	SplitRows     = opt.Define("split-rows", splitRows)
	DelayStores   = opt.Define("delay-stores", delayStores)
	GuardLoops    = opt.Define("guard-loops", guardLoops)
	GuardClusters = opt.Define("guard-clusters", guardClusters)
	GuardChecks   = opt.Define("guard-checks", guardChecks)
	SpeculateInts = opt.Define("speculate-ints", speculateInts)
	MergeGuards   = opt.Define("merge-guards", mergeGuards)
)

// These suit any version. They hide from SplitRows and GuardLoops what those look for, so they come later.
var (
	BoundWraps     = opt.Define("bound-wraps", boundWraps)
	CompareAbreast = opt.Define("compare-abreast", compareAbreast)
)

// Endless is the length of a span that nothing limits.
const Endless = 1 << 62

// SpanOf returns the place of a version's Span in its body. Without one, -1, it would give every gang up.
func SpanOf(f *ir.Func) int {
	return slices.IndexFunc(f.Body, func(in *ir.Instr) bool { return in.Op == ir.Span })
}

// PerGang returns the part of a version that runs for each gang.
func PerGang(f *ir.Func) []*ir.Instr { return f.Body[SpanOf(f)+1:] }

// Masked returns a version whose last gang need not be full. Its Span has the least length that is worth running as Imm.
func Masked(f *ir.Func) *ir.Func {
	const shortest = 3
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if in.Op == ir.Span {
			r.Emit(ir.Span, nil, ir.Attrs{Imm: shortest}, r.Get(in.Args[0]))
		}
		return in.Op == ir.Span
	})
}

// Shortest returns the fewest threads that a version runs, given how many a gang has.
func Shortest(f *ir.Func, width int) int64 {
	if span := SpanOf(f); span >= 0 {
		return cmp.Or(f.Body[span].Imm, int64(width))
	}
	return 1
}
