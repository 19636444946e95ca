package plan

import (
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector/combine"
	"github.com/throng/throng/internal/compile/vector/versioning"
)

// The passes that make the versions.
var (
	unrolling = []opt.Pass{opt.UnrollBranchesPass, opt.CleanPass, versioning.Preload}
	splitting = []opt.Pass{versioning.SplitRows, combine.FindClamps, opt.TightenPass, opt.CleanPass, opt.SinkStoresPass, opt.JoinStoresPass, opt.CleanPass}
	guarding  = []opt.Pass{versioning.DelayStores, versioning.GuardClusters, versioning.GuardChecks, versioning.SpeculateInts, opt.SweepPass}
	narrowing = []opt.Pass{combine.PairChannels, combine.MergeBytes, combine.JoinBitfields, combine.TransposeLoads, combine.MergeGathers, combine.Narrow}
	merging   = []opt.Pass{versioning.MergeGuards, opt.SweepPass}
)
