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

// ByRow divides a version's body into what several rows need only once, and the rest.
func ByRow(f *ir.Func) (once, each []*ir.Instr) {
	span, shared := max(SpanOf(f), 0), ir.InstrTable[bool](f)
	ofRow := func(v *ir.Value) bool { return v.Def != nil && !shared.Get(v.Def) }
	for _, in := range f.Body[:span] {
		if (in.Pure() || in.Op == ir.Guard) && (in.Op != ir.ThreadID || in.Imm != 1) && !slices.ContainsFunc(in.Args, ofRow) {
			shared.Set(in, true)
			once = append(once, in)
		} else {
			each = append(each, in)
		}
	}
	return once, append(each, f.Body[span:]...)
}
