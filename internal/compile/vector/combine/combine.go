// Package combine rewrites the scalar code of a thread into what vector units do well:
// fewer and wider accesses, narrower lanes, and cheaper arithmetic.
package combine

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// The passes, in the order in which they must run. GroupFields and Demote are for versions that start with full gangs.
var (
	PairChannels    = opt.Define("pair-channels", pairChannels)
	MergeBytes      = opt.Define("merge-bytes", mergeBytes)
	JoinBitfields   = opt.Define("join-bitfields", joinBitfields)
	MergeGathers    = opt.Define("merge-gathers", mergeGathers)
	TransposeLoads  = opt.Define("transpose-loads", transposeLoads)
	TransposeStores = opt.Define("transpose-stores", transposeStores)
	Narrow          = opt.Define("narrow-lanes", narrow)
	GroupFields     = opt.Define("group-fields", groupFields)
	Demote          = opt.Define("demote", demote)
	DivideInFloats  = opt.Define("divide-in-floats", divideInFloats)
	DivideByProduct = opt.Define("divide-by-product", divideByProduct)
	FindClamps      = opt.Define("find-clamps", findClamps)
	ByteLanes       = opt.Define("byte-lanes", byteLanes)
	SumFields       = opt.Define("sum-fields", sumFields)
	MarkInRange     = opt.Define("mark-in-range", markInRange)
	Reduce          = opt.Define("reduce-strength", reduceStrength)
)

// narrow moves into 32-bit lanes what fits, of all that is not kept scalar.
func narrow(f *analysis.Func) *ir.Func {
	// Scaling an index is left to the instruction that loads.
	shapes, scaling := f.Uniformity(), map[*ir.Value]bool{}
	long := false
	for in := range ir.All(f.Body) {
		for _, v := range in.Args {
			long = long || v.Type == ir.I64 && !shapes.Of(v).Uniform() && len(in.Results) > 0 && shapes.Of(in.Results[0]).Varying && !in.Op.IsAccess()
		}
		long = long || slices.ContainsFunc(in.Results, func(v *ir.Value) bool { return v.Type == ir.I64 && shapes.Of(v).Varying })
		if in.Op.IsAccess() {
			for _, v := range shapes.AddressOf(in.Args[0], true).Absorbed {
				scaling[v] = true
			}
		}
	}
	if !long {
		return f.Func
	}
	f.BoundGrowth()
	return opt.Sweep(opt.Narrow(f, func(v *ir.Value) bool { return shapes.Of(v).Varying && !scaling[v] }))
}
