package opt

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// sinkStores moves out of a block the stores to one place that end every way through
// it, as in "if c { out[i] = 1 } else { out[i] = 0 }". They then need no masks, and the
// branches often become a select.
func sinkStores(f *analysis.Func) *ir.Func {

	sunk, carried := map[*ir.Instr]bool{}, map[*ir.Instr][]*ir.Instr{} // by block, the first way's stores; by branch, its own
	for block, ways := range findTails(f) {
		before := func(v *ir.Value) bool { return f.Order().Before(v.Def, block) }
		n := 1
		for len(ways) > 1 && !slices.ContainsFunc(ways, func(way []*ir.Instr) bool { return n >= len(way) || !sameStore(way[n], ways[0][n], before) }) {
			n++
		}
		for _, way := range ways {
			for _, store := range way[1:n] {
				sunk[store] = true
			}
			carried[way[0]] = way[1:n]
		}
		carried[block] = ways[0][1:n]
	}
	if len(sunk) == 0 {
		return f.Func
	}
	return ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		stores := carried[in]
		if len(stores) == 0 {
			return sunk[in]
		}
		var stored []*ir.Value
		for _, store := range stores {
			stored = append(stored, store.Args[1])
		}
		if in.Op == ir.Br {
			r.Jump(in.Target, r.GetAll(slices.Concat(in.Args, stored)))
			return true
		}
		results := r.CopyBlock(in, ir.Types(stored))
		for i, store := range slices.Backward(stores) {
			storeAfter(r, f, in, store, results[i])
		}
		return true
	})
}

// storeAfter copies a store from inside a block that has just been copied, with another value.
func storeAfter(r *ir.Rewriter, f *analysis.Func, block, store *ir.Instr, value *ir.Value) {
	r.Locate(store)
	offset := r.Recompute(store.Args[0], func(v *ir.Value) *ir.Value {
		if f.Order().Before(v.Def, block) {
			return r.Get(v)
		}
		return nil
	})
	r.Emit(ir.Store, nil, store.Attrs, offset, value)
}

// findTails returns, for each block, the lastStores of each way to its end.
func findTails(f *analysis.Func) map[*ir.Instr][][]*ir.Instr {
	tails := map[*ir.Instr][][]*ir.Instr{}
	ir.EachRegion(f.Func, func(region []*ir.Instr) {
		if br := region[len(region)-1]; br.Op == ir.Br {
			tails[br.Target] = append(tails[br.Target], lastStores(region))
		}
	})
	return tails
}

// lastStores returns the branch that ends a region, and then the stores that only arithmetic follows, last first.
func lastStores(region []*ir.Instr) []*ir.Instr {
	tail := []*ir.Instr{region[len(region)-1]}
	for _, in := range slices.Backward(region[:len(region)-1]) {
		if in.Op == ir.Store {
			tail = append(tail, in)
		} else if !in.Speculable() && (in.Op != ir.Load || !in.Root.Stable) {
			break
		}
	}
	return tail
}

func sameStore(a, b *ir.Instr, outside func(*ir.Value) bool) bool {
	budget := 32 // expressions share operands, so they can be exponentially large as trees
	var same func(x, y *ir.Value) bool
	same = func(x, y *ir.Value) bool {
		if budget--; outside(x) || outside(y) {
			return x == y || x.IsConst && y.Is(x.Bits)
		}
		return budget > 0 && x.Def.Speculable() && x.Op() == y.Op() && x.Type == y.Type && x.Def.Attrs == y.Def.Attrs && slices.EqualFunc(x.Def.Args, y.Def.Args, same)
	}
	return a.Attrs == b.Attrs && a.Args[1].Type == b.Args[1].Type && same(a.Args[0], b.Args[0])
}
