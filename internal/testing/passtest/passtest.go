// Package passtest tests passes with text in and text out.
package passtest

import (
	"testing"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/testing/irtest"
)

// Pipeline returns a strict one, for launches in which the grid and the parameters that are named n are at most 1000.
func Pipeline(f *ir.Func) *opt.Pipeline {
	opt.Strict = true
	facts := analysis.NoFacts(f)
	facts.Size = [3]int64{1000, 1000, 1000}
	for i, p := range f.Params {
		if p.Name == "n" {
			facts.Params[i] = analysis.Interval{Hi: 1000}
		}
	}
	return opt.NewPipeline(facts, opt.Settings{})
}

// Golden is irtest.Golden for what some passes and Sweep make of each function.
func Golden(t *testing.T, path string, passes ...opt.Pass) {
	t.Helper()
	irtest.Golden(t, path, func(_ string, f *ir.Func) string { return opt.Sweep(Pipeline(f).Run(f, passes...)).String() })
}

// Each runs Golden for each pass by itself, on testdata/NAME.txtar.
func Each(t *testing.T, passes ...opt.Pass) {
	t.Helper()
	for _, pass := range passes {
		t.Run(string(pass.Name), func(t *testing.T) { Golden(t, "testdata/"+string(pass.Name)+".txtar", pass) })
	}
}
