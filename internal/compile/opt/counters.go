package opt

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// rebaseCounters has a loop carry the next value of a counter of which it uses nothing else.
// A range loop starts at -1 and adds first, which takes a second register and a move.
func rebaseCounters(f *analysis.Func) *ir.Func {
	if !ir.Contains(f.Body, ir.Loop) {
		return f.Func
	}
	uses, early := analysis.CountUses(f.Func), map[*ir.Instr][]analysis.Induction{}
	sums := map[*ir.Instr]bool{}
	for in := range ir.All(f.Body) {
		if in.Op != ir.Loop {
			continue
		}
		for c := range analysis.Inductions(in) {
			if c.Stride() != 0 && uses.Get(c.Value) == 1 && c.Start.Is(-c.Stride()) {
				early[in], sums[c.Next.Def] = append(early[in], c), true
			}
		}
	}
	return ir.ReplaceSome(f.Func, func(in *ir.Instr) bool { return early[in] != nil || sums[in] }, func(r *ir.Rewriter, in *ir.Instr) bool {
		if sums[in] {
			return true
		}
		stepped := func(values []*ir.Value) []*ir.Value {
			for _, c := range early[in] {
				i := slices.Index(in.Results, c.Value)
				values[i] = r.OpConst(ir.Add, values[i], c.Stride())
			}
			return values
		}
		r.Loop(stepped(r.GetAll(in.Args)), func(params []*ir.Value) []*ir.Value {
			r.SetAll(in.Results, params)
			for _, c := range early[in] {
				r.Set(c.Next, r.Get(c.Value))
			}
			return stepped(r.Iteration(in))
		})
		return true
	})
}
