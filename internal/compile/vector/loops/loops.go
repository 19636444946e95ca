// Package loops deals with the loops in which a thread walks through memory of its own, where
// neighbouring threads as lanes would have to gather. Either the loop's iterations become the
// lanes (Outline), or the threads stay lanes and take several elements at once (UnrollRows).
//
// Both run only iterations that have been counted beforehand, and leave the rest to the loop as
// it was written. That is what finds an early exit, and what reports a failure.
package loops

import (
	"github.com/throng/throng/internal/compile/opt"
)

// The passes.
var (
	PromoteScalars = opt.Define("promote-scalars", promoteScalars)
	CarryBest      = opt.Define("carry-best", carryBest)
	CacheRows      = opt.Define("cache-rows", cacheRows)
	PackPanels     = opt.Define("pack-panels", packPanels)
	UnrollRows     = opt.Define("unroll-rows", unrollRows)
)

// maxBody is the size of the largest loop that is looked at. Each is, for every loop around it.
const maxBody = 600
