package versioning

// Gathers often come in clusters, round one index: at i, i+1, i+w and i+w+1, say.
// One test of that index then serves for all their bounds checks.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// A cluster is checks in one region that base plus some offset is below length.
type cluster struct {
	base    analysis.Term
	length  *ir.Value
	checks  []*ir.Instr
	offsets []analysis.Affine // by check
}

// maxOffset keeps sums of offsets from wrapping.
const maxOffset = 1 << 28

type clusterer struct {
	*analysis.Uniformity
	order      *analysis.Order
	replayable map[*ir.Instr]bool
	clusters   map[*ir.Instr]*cluster // by check
}

func guardClusters(f *analysis.Func) *ir.Func {
	if !ir.Contains(f.Body, ir.Check) {
		return f.Func
	}
	g := &clusterer{f.Uniformity(), f.Order(), findReplayable(f), map[*ir.Instr]*cluster{}}
	ir.EachRegion(f.Func, g.findClusters)
	clustered := func(in *ir.Instr) bool { return isCheck(in) && g.clusters[in] != nil && len(g.clusters[in].checks) > 1 }
	return ir.ReplaceSome(f.Func, clustered, func(r *ir.Rewriter, in *ir.Instr) bool {
		c := g.clusters[in]
		if in == c.checks[0] {
			c.guard(r)
		}
		assume(r, in)
		return true
	})
}

// findClusters looks at the checks that a gang reaches one after the other, before it has had any effect.
func (g *clusterer) findClusters(region []*ir.Instr) {
	var open []*cluster
	for _, in := range region {
		if in.Op.HasBody() {
			open = nil
		}
		if in.Op != ir.Check || !g.replayable[in] || in.Args[0].Op() != ir.LtU || in.Args[0].Arg(0).Type != ir.I64 {
			continue
		}
		index, length := in.Args[0].Arg(0), in.Args[0].Arg(1)
		if !g.Of(index).Varying || !g.Of(length).Uniform() || in.Fault() != ir.FaultIndex {
			continue
		}
		a := g.AddressOf(index, false)
		base, offset := analysis.Term{Value: a.Index, Scale: a.Scale}, a.Affine
		k := slices.IndexFunc(open, func(c *cluster) bool {
			late := func(t analysis.Term) bool { return !g.order.Before(t.Value.Def, c.checks[0]) }
			return c.base == base && c.length == length && !slices.ContainsFunc(offset.Terms, late)
		})
		if k < 0 {
			k, open = len(open), append(open, &cluster{base: base, length: length})
		}
		c := open[k]
		c.checks, c.offsets, g.clusters[in] = append(c.checks, in), append(c.offsets, offset), c
	}
}

// guard tests the index of the cluster's first check, for all of them.
func (c *cluster) guard(r *ir.Rewriter) {
	below, above := r.Int(0), r.Int(0)
	for _, offset := range c.offsets[1:] {
		distance := r.Op(ir.Sub, offset.Build(r), c.offsets[0].Build(r))
		below, above = r.Op(ir.MinS, below, distance), r.Op(ir.MaxS, above, distance)
	}
	guard(r, r.Op(ir.LtS, r.Int(-maxOffset), below))
	guard(r, r.OpConst(ir.LtS, above, maxOffset))
	room := r.OpConst(ir.MaxS, r.Op(ir.Sub, r.Get(c.length), r.Op(ir.Sub, above, below)), 0)
	guard(r, r.Op(ir.LtU, r.Op(ir.Add, r.Get(c.checks[0].Args[0].Arg(0)), below), room))
}
