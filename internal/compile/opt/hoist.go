package opt

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// Hoist moves out of each loop the checks and loads at its head that are the
// same in every iteration, such as those of the bound in k < start[i+1]. The C
// compiler would move arithmetic, but does not know which memory is stable.
func Hoist(f *ir.Func) *ir.Func {
	hoisted := map[*ir.Instr]bool{}
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if in.Op != ir.Loop {
			return hoisted[in]
		}
		changes := map[*ir.Instr]bool{in: true}
		for _, inner := range in.Body {
			invariant := !slices.ContainsFunc(inner.Args, func(v *ir.Value) bool { return changes[v.Def] })
			if invariant && (inner.Speculable() || inner.Op == ir.Check || inner.Op == ir.Load && inner.Root.Stable) {
				r.Locate(inner)
				r.Copy(inner)
				hoisted[inner] = true
			} else if inner.Removable() {
				changes[inner] = true
			} else {
				break
			}
		}
		r.Locate(in)
		return false
	})
}
