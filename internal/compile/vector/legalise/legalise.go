// Package legalise leaves in vector code only what a target has, so that an emitter
// needs one rule for each operation, and decides nothing.
//
// Afterwards every vector fits a register, or is a Spill. A vector of bools has the type
// that the target's comparisons give. A Ramp starts at a constant, a Gather's index is
// a Spill, and so is what an Extract takes any lane but a constant one from. There is no StoreFields or GatherBelow.
package legalise

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

// The names of the passes. The interpreter can run what comes before either.
const (
	Expand = "expand"
	Split  = "split"
)

var (
	nearbyOption  = opt.DefineOption("nearby-gathers")
	shuffleOption = opt.DefineOption("shuffle-accesses")
)

// Func runs the passes by themselves.
func Func(f *ir.Func, t target.Target) *ir.Func {
	p := opt.NewPipeline(analysis.NoFacts(f), opt.Settings{})
	expand, split := Passes(t, p)
	return p.Run(f, expand, split)
}

// Passes returns the two for a target. What the first exposes is worth lifting out of loops before the second.
func Passes(t target.Target, p *opt.Pipeline) (first, second opt.Pass) {
	return opt.Step(Expand, func(f *analysis.Func) *ir.Func { return expand(f.Func, t) }),
		opt.Step(Split, func(f *analysis.Func) *ir.Func { return opt.Sweep(split(f.Func, t, p)) })
}
