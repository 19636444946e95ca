package versioning

// A thread that works out a pixel channel by channel stores the first before it has checked the indices
// of the second. With its stores held back, those checks can be guards, and its loads can be merged.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// maxDelayed bounds the registers that waiting values take.
const maxDelayed = 8

func delayStores(f *analysis.Func) *ir.Func {
	delayed, after := map[*ir.Instr]bool{}, map[*ir.Instr][]*ir.Instr{}
	ir.EachRegion(f.Func, func(region []*ir.Instr) {
		var stores []*ir.Instr
		var check *ir.Instr // the last that has come after some, which are the first so many
		passed := 0
		for _, in := range region {
			switch {
			case in.Op == ir.Store && in.Root.Space == ir.Global && len(stores) < maxDelayed:
				stores = append(stores, in)
			case in.Op == ir.Check && in.Fault() != ir.FaultRecorded:
				if len(stores) > 0 && f.Uniformity().Of(in.Args[0]).Varying {
					check, passed = in, len(stores)
				}
			case in.Op == ir.Load && slices.ContainsFunc(stores, func(store *ir.Instr) bool { return analysis.MayAlias(store.Root, in.Root) }),
				!in.Removable() && in.Op != ir.Assume:
				for _, store := range stores[:passed] {
					delayed[store], after[check] = true, append(after[check], store)
				}
				stores, passed = nil, 0
			}
		}
	})
	return ir.ReplaceSome(f.Func, func(in *ir.Instr) bool { return delayed[in] || after[in] != nil }, func(r *ir.Rewriter, in *ir.Instr) bool {
		if !delayed[in] {
			r.Copy(in)
		}
		for _, store := range after[in] {
			r.Locate(store)
			r.Copy(store)
		}
		return true
	})
}
