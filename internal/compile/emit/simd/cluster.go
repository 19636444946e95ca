package simd

// Gathers often come in clusters, round one index: at i, i+1, i+w and i+w+1, say.
// One test of that index then serves for all their bounds checks.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// A cluster is checks in one region that base plus some offset is below length.
type cluster struct {
	base, length *ir.Value
	checks       []*ir.Instr
	offsets      [][]term // by check
}

// maxOffset keeps sums of offsets from wrapping.
const maxOffset = 1 << 28

// findClusters looks at the checks that a gang reaches one after the other, before it has had any effect.
func (g *guarder) findClusters(region []*ir.Instr) {
	var open []*cluster
	for i, in := range region {
		if in.Op.HasBody() {
			open = nil
		}
		if in.Op != ir.Check || !g.fresh[in] || in.Args[0].Op() != ir.LtU || in.Args[0].Arg(0).Type != ir.I64 {
			continue
		}
		index, length := in.Args[0].Arg(0), in.Args[0].Arg(1)
		if !g.Of(index).Varying || !g.Of(length).Uniform() || in.Fault() != ir.FaultIndex {
			continue
		}
		base, offset := g.peel(index)
		k := slices.IndexFunc(open, func(c *cluster) bool {
			late := region[slices.Index(region, c.checks[0]):i]
			return c.base == base && c.length == length && !slices.ContainsFunc(offset, func(t term) bool { return slices.Contains(late, t.value.Def) })
		})
		if k < 0 {
			k, open = len(open), append(open, &cluster{base: base, length: length})
		}
		c := open[k]
		c.checks, c.offsets, g.clusters[in] = append(c.checks, in), append(c.offsets, offset), c
	}
}

// peel takes the uniform terms off an index.
func (g *guarder) peel(index *ir.Value) (base *ir.Value, offset []term) {
	for {
		switch op := index.Op(); {
		case op == ir.Add && g.Of(index.Arg(0)).Uniform():
			index, offset = index.Arg(1), append(offset, term{index.Arg(0), 1})
		case op == ir.Add && g.Of(index.Arg(1)).Uniform():
			index, offset = index.Arg(0), append(offset, term{index.Arg(1), 1})
		case op == ir.Sub && g.Of(index.Arg(1)).Uniform():
			index, offset = index.Arg(0), append(offset, term{index.Arg(1), -1})
		default:
			return index, offset
		}
	}
}

// guard replaces one of the cluster's checks. The first tests its own index for all of them.
func (c *cluster) guard(r *ir.Rewriter, check *ir.Instr) {
	if check == c.checks[0] {
		sum := func(offset []term) *ir.Value {
			total := r.Int(0)
			for _, t := range offset {
				total = r.Op(ir.Add, total, r.OpConst(ir.Mul, r.Get(t.value), t.scale))
			}
			return total
		}
		below, above := r.Int(0), r.Int(0)
		for _, offset := range c.offsets[1:] {
			distance := r.Op(ir.Sub, sum(offset), sum(c.offsets[0]))
			below, above = r.Op(ir.MinS, below, distance), r.Op(ir.MaxS, above, distance)
		}
		guard(r, r.Op(ir.LtS, r.Int(-maxOffset), below))
		guard(r, r.OpConst(ir.LtS, above, maxOffset))
		room := r.OpConst(ir.MaxS, r.Op(ir.Sub, r.Get(c.length), r.Op(ir.Sub, above, below)), 0)
		guard(r, r.Op(ir.LtU, r.Op(ir.Add, r.Get(check.Args[0].Arg(0)), below), room))
	}
	r.Emit(ir.Assume, nil, ir.Attrs{}, r.Get(check.Args[0]))
}
