package opt

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// hoist moves out of each loop what every iteration is sure to compute alike, such
// as the check and load of the bound in k < start[i+1]. A C compiler would move
// arithmetic, but does not know which memory is stable.
func hoist(f *analysis.Func) *ir.Func {
	hoisted := map[*ir.Instr]bool{}
	return ir.Replace(f.Func, func(r *ir.Rewriter, loop *ir.Instr) bool {
		if loop.Op != ir.Loop {
			return hoisted[loop]
		}
		changes := func(v *ir.Value) bool { return f.Order().Encloses(loop, v.Def) && !hoisted[v.Def] }
		first := true // nothing before could have failed, or had an effect
		var visit func(region []*ir.Instr)
		visit = func(region []*ir.Instr) {
			for _, in := range region {
				movable := in.Speculable() || in.Op == ir.Load && in.Root != nil && in.Root.Stable || in.Op == ir.Check && first
				switch {
				case movable && !slices.ContainsFunc(in.Args, changes):
					r.Locate(in)
					r.Copy(in)
					hoisted[in] = true
				case in.Removable():
				case in.Op.IsWrite() && !in.Op.IsAtomic():
					first = false
				case in.Op == ir.Block:
					if visit(in.Body); len(f.Order().Exits(in)) > 0 || ir.Contains(in.Body, ir.Check, ir.Guard, ir.Unreachable) {
						return
					}
					first = false
				default:
					return
				}
			}
		}
		visit(loop.Body)
		r.Locate(loop)
		return false
	})
}
