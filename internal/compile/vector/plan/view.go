package plan

// Which threads become neighbours. The plan takes lanes along x, so a kernel is
// first rewritten for the view of its grid in which that works best.

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

var (
	turnOption    = opt.DefineOption("turn-grid")
	flattenOption = opt.DefineOption("flatten-grid")
	foldOption    = opt.DefineOption("fold-grid")
)

// A Viewed is a kernel that is written for a view, and a pipeline whose facts are those of the view.
type Viewed struct {
	abi.View
	Func     *ir.Func
	Pipeline *opt.Pipeline
}

// ChooseView is given a kernel that has been through opt.Specialise.
func ChooseView(f *ir.Func, t target.Target, p *opt.Pipeline) Viewed {
	v := Viewed{Func: f, Pipeline: p}
	switch {
	case p.Facts.Grouped() || ir.Contains(f.Body, ir.GridSize):
		return v
	case ir.Contains(f.Body, ir.Record): // these are put in order by the rank of their threads
		return v.flattened(t)
	case !analysis.UsesAxis(f, 1) && !analysis.UsesAxis(f, 2):
		return v.folded()
	}
	return v.turned(t).flattened(t)
}

func (v Viewed) analysed() *analysis.Func { return v.Pipeline.Analyse(v.Func) }

// with returns the kernel after a rewrite that changes its view.
func (v Viewed) with(o opt.Option, view abi.View, f *ir.Func, size, exact [3]int64) Viewed {
	facts := v.Pipeline.Facts
	facts.Size, facts.Exact = size, exact
	p := opt.NewPipeline(facts, v.Pipeline.Settings)
	p.Show(string(o), f)
	return Viewed{view, p.Consume(f, opt.SweepPass, opt.TightenPass, opt.CleanPass), p}
}

func isAxis(v *ir.Value, axis int) bool { return v.Op() == ir.ThreadID && v.Def.Imm == int64(axis) }

func threadID(r *ir.Rewriter, axis int) *ir.Value {
	return r.Value(ir.ThreadID, ir.I64, ir.Attrs{Imm: int64(axis)})
}
