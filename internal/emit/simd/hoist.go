package simd

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// invariants returns what every gang of a span would compute alike, and is sure to. The C
// compiler would move the arithmetic out of the loop, but does not know which memory is stable.
func invariants(f *ir.Func) (list []*ir.Instr) {
	changes := map[*ir.Instr]bool{}
	var visit func(region []*ir.Instr)
	visit = func(region []*ir.Instr) {
		for _, in := range region {
			movable := in.Speculable() && in.Op != ir.ThreadID || in.Op == ir.Load && in.Root.Stable
			if changes[in] = !movable || slices.ContainsFunc(in.Args, func(v *ir.Value) bool { return changes[v.Def] }); !changes[in] {
				list = append(list, in)
			}
			switch {
			case in.Op == ir.Block:
				if visit(in.Body); !isSelfContained(in) || ir.Contains(in.Body, ir.Check, ir.Guard, ir.Unreachable) {
					return
				}
			case !in.Removable() && in.Op != ir.Store:
				return
			}
		}
	}
	visit(afterSpan(f))
	return list
}
