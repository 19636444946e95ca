package opt

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// liftInvariants moves arithmetic out of all the loops that do not change its operands, even
// from under conditions, but not from code that seldom runs.
func liftInvariants(f *analysis.Func) *ir.Func {
	depths, before := map[*ir.Value]int{}, map[*ir.Instr][]*ir.Instr{}
	lifted := map[*ir.Instr]bool{}
	var visit func(region, loops []*ir.Instr, floor int)
	visit = func(region, loops []*ir.Instr, floor int) {
		for _, in := range region {
			depth := len(loops)
			switch {
			case in.Op == ir.Loop:
				for _, p := range in.Results {
					depths[p] = depth + 1
				}
				visit(in.Body, append(loops, in), floor)
				continue
			case in.Op == ir.If && in.Args[0].Op() == ir.Unlikely:
				visit(in.Body, loops, depth)
			case in.Op.HasBody():
				visit(in.Body, loops, floor)
			case in.Speculable():
				depth = floor
				for _, a := range in.Args {
					depth = max(depth, depths[a])
				}
				if depth < len(loops) {
					before[loops[depth]], lifted[in] = append(before[loops[depth]], in), true
				}
			}
			for _, v := range in.Results {
				depths[v] = depth
			}
		}
	}
	visit(f.Body, nil, 0)
	return ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		for _, invariant := range before[in] {
			r.Locate(invariant)
			r.Copy(invariant)
		}
		r.Locate(in)
		return lifted[in]
	})
}
