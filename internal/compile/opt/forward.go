package opt

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// forward gives a load what an earlier access of its region has stored or loaded there, as
// in "out[k] = f(k); sum += out[k]". The builder does so only for memory that never changes.
func forward(f *analysis.Func) *ir.Func {
	const remembered = 8
	known := map[*ir.Instr]*ir.Value{}
	ir.EachRegion(f.Func, func(region []*ir.Instr) {
		var recent []*ir.Instr
		for _, in := range region {
			if in.Op == ir.Load {
				i := slices.IndexFunc(recent, func(old *ir.Instr) bool {
					return old.Root == in.Root && old.Args[0] == in.Args[0] && old.Narrow == in.Narrow && old.AccessType() == in.AccessType()
				})
				if i >= 0 {
					known[in] = slices.Concat(recent[i].Args[1:], recent[i].Results)[0]
					continue
				}
			}
			switch {
			case in.Op.HasBody(), in.Op.IsAtomic(), in.Op == ir.Barrier:
				recent = nil
			case in.Op.IsWrite():
				recent = slices.DeleteFunc(recent, func(old *ir.Instr) bool { return analysis.MayAlias(in.Root, old.Root) })
			}
			if in.Op == ir.Load && !in.Root.Stable || in.Op == ir.Store && in.Narrow == ir.Whole {
				recent = append(recent[max(len(recent)-remembered, 0):], in)
			}
		}
	})
	return ir.ReplaceSome(f.Func, func(in *ir.Instr) bool { return known[in] != nil }, func(r *ir.Rewriter, in *ir.Instr) bool {
		r.Set(in.Result(), r.Get(known[in]))
		return true
	})
}
