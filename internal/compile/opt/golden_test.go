package opt

import (
	"path/filepath"
	"testing"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/testing/irtest"
)

// smallFacts bounds the grid, and the parameters that are named n, by 1000.
func smallFacts(f *ir.Func) analysis.Facts {
	facts := analysis.NoFacts(f)
	facts.Size = [3]int64{1000, 1000, 1000}
	for i, p := range f.Params {
		if p.Name == "n" {
			facts.Params[i] = analysis.Interval{Hi: 1000}
		}
	}
	return facts
}

var narrowAll = Step("narrow", func(f *analysis.Func) *ir.Func { return Narrow(f, func(*ir.Value) bool { return true }) })

// TestPasses runs the functions of testdata/PASS.txtar through the pass and Sweep.
func TestPasses(t *testing.T) {
	Strict = true
	plain := func(rewrite Rewrite) Pass { return Step("rewrite", Plain(rewrite)) }
	for name, passes := range map[string][]Pass{
		"promote": {PromotePass}, "simplify": {plain(Simplify)}, "unroll": {plain(Simplify)}, "sweep": {SweepPass},
		"legalise": {plain(legalise)}, "fuse": {plain(fuse)}, "stores": {SinkStoresPass}, "hoist": {HoistPass}, "invariants": {LiftPass},
		"unchain": {plain(Unchain), SweepPass, PromotePass}, "tighten": {TightenPass}, "narrow": {narrowAll},
	} {
		t.Run(name, func(t *testing.T) {
			irtest.Golden(t, filepath.Join("testdata", name+".txtar"), func(_ string, f *ir.Func) string {
				return Sweep(NewPipeline(smallFacts(f), Settings{}).Run(f, passes...)).String()
			})
		})
	}
}
