package opt

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// SideFailures moves code that can only fail into the branch that leads to it.
// Where it came after instead, all that follows an assertion would seem to be
// reached by only some threads, though those that are missing end the launch.
func SideFailures(f *ir.Func) *ir.Func {
	return ir.Rewrite(f, func(r *ir.Rewriter, rest []*ir.Instr) int {
		in, after := rest[0], rest[1:]
		if in.Op != ir.If && in.Op != ir.Block || !analysis.OnlyFails(after) || analysis.OnlyFails(in.Body) {
			return 0
		}
		if in.Op == ir.If {
			r.If(r.Op(ir.Not, r.Get(in.Args[0])), func() { r.Region(after) })
		} else {
			r.OnBr(in, func(results []*ir.Value) {
				r.SetAll(in.Results, results)
				r.Region(after)
			})
		}
		r.Region(in.Body)
		return len(rest)
	})
}
