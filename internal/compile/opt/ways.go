package opt

// Stores to one place that end only some of the ways through a block. Vector units are slow to store under a mask.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// JoinStoresPass follows SinkStoresPass, which takes the stores that end every way.
var JoinStoresPass = Define("join-stores", joinStores)

// A join is such stores, which become one after the block.
type join struct {
	store *ir.Instr               // the first of them
	own   map[*ir.Instr]*ir.Instr // by the branch that it comes before
	// earlier has stored to the place before the ways part, so the other ways may store the same again. If it is nil they set a flag.
	earlier  *ir.Instr
	replaces bool // nothing can see what the earlier one has stored
}

// joinStores makes one store of those in "if a { out[i] = 1 } else if b { out[i] = 2 }", and one
// that needs no condition of those in "out[i] = 0; if a { out[i] = 1 }".
func joinStores(f *analysis.Func) *ir.Func {
	tails, joins, joined := findTails(f), map[*ir.Instr]*join{}, map[*ir.Instr]bool{}
	ir.EachRegion(f.Func, func(region []*ir.Instr) {
		for i, in := range region {
			if j := joinOf(f, region[:i], in, tails[in]); j != nil {
				joins[in], joined[j.earlier] = j, j.replaces
				for _, store := range j.own {
					joined[store] = true
				}
			}
		}
	})
	if len(joins) == 0 {
		return f.Func
	}
	return ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		if j := joins[in.Target]; j != nil {
			value, stores := r.Const(j.store.AccessType(), 0), j.own[in] != nil || j.earlier != nil
			if j.own[in] != nil {
				value = r.Get(j.own[in].Args[1])
			} else if stores {
				value = r.Get(j.earlier.Args[1])
			}
			r.Jump(in.Target, append(r.GetAll(in.Args), value, r.Bool(stores)))
			return true
		} else if j := joins[in]; j != nil {
			results := r.CopyBlock(in, []ir.Type{j.store.AccessType(), ir.Bool})
			r.When(results[1], func() { storeAfter(r, f, in, j.store, results[0]) })
			return true
		}
		return joined[in]
	})
}

// joinOf is given what comes before a block in its region, and the tails of its ways. It returns nil if there is nothing to gain.
func joinOf(f *analysis.Func, before []*ir.Instr, block *ir.Instr, ways [][]*ir.Instr) *join {
	first := slices.IndexFunc(ways, func(way []*ir.Instr) bool { return len(way) > 1 })
	if first < 0 || len(ways) < 2 || ways[first][1].Root.Space == ir.Private {
		return nil
	}
	outside := func(v *ir.Value) bool { return f.Order().Before(v.Def, block) }
	j := &join{store: ways[first][1], own: map[*ir.Instr]*ir.Instr{}}
	for _, way := range ways {
		if len(way) > 1 && sameStore(way[1], j.store, outside) {
			j.own[way[0]] = way[1]
		}
	}
	// The ways part at the block's first branch.
	const maxDistance = 32
	fork := max(slices.IndexFunc(block.Body, func(in *ir.Instr) bool { return in.Op.HasBody() }), 0)
	shared := slices.Concat(before[max(len(before)-maxDistance, 0):], block.Body[:fork])
	for i, in := range slices.Backward(shared) {
		if in.Op == ir.Store && sameStore(in, j.store, outside) {
			j.adopt(in, slices.Concat(shared[i+1:], block.Body[fork:]), len(f.Order().Exits(block)) > 0)
		}
		if in.Op.HasBody() || j.writes(in) {
			break
		}
	}
	if len(j.own) == 0 || len(j.own) == 1 && j.earlier == nil {
		return nil
	}
	return j
}

func (j *join) writes(in *ir.Instr) bool {
	return in.Op.IsWrite() && analysis.MayAlias(in.Root, j.store.Root)
}

// adopt takes a store as the earlier one, unless something else in what follows it can write to the place.
func (j *join) adopt(earlier *ir.Instr, following []*ir.Instr, exits bool) {
	const maxSize = 200
	if ir.Count(following, maxSize) == maxSize {
		return
	}
	writes, seen := 0, exits
	for in := range ir.All(following) {
		if seen = seen || in.Op == ir.Record || in.Op.Is(ir.Reads) && analysis.MayAlias(j.store.Root, in.Root); j.writes(in) {
			writes++
		}
	}
	if writes == len(j.own) {
		j.earlier, j.replaces = earlier, !seen
	}
}
