package vectorise

import (
	"testing"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector/plan"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/testing/irtest"
)

func TestVectorise(t *testing.T) {
	opt.Strict = true
	irtest.Golden(t, "testdata/vectorise.txtar", func(_ string, f *ir.Func) string {
		a, b := analysis.Of(f, analysis.NoFacts(f)), ir.NewBuilder(f.Name, nil, []ir.Type{ir.I64})
		v := &plan.Version{Func: f, Shape: plan.Shape{Lanes: 4, Vectors: 2, Height: 1}, Shapes: a.Uniformity(), Live: a.Liveness()}
		b.Func.Vector = true
		instance := (&Kernel{Plan: &plan.Plan{}}).Enter(b, v, b.Param(ir.Ptr, "launch"), b.Param(ir.Ptr, "scratch"))
		b.Return(instance.Row(b.Param(ir.I64, "from"), b.Param(ir.I64, "end"), b.Int(0), b.Int(0)))
		return opt.Run(b.Finish(), opt.Promote, opt.Sweep).String()
	})
}
