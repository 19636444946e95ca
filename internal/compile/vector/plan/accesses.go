package plan

// Gathers and scatters for which there is a quicker way.

import (
	"maps"
	"math"
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

var (
	tablesOption  = opt.DefineOption("tables-in-registers")
	updatesOption = opt.DefineOption("update-in-place")
	sweepOption   = opt.DefineOption("sweep-tiny-arrays")
)

// A Table is what bounds a gather's index, which is natural.
type Table struct {
	Length *ir.Value // uniform, and above the index; or nil
	Most   int64
}

// maxTable is the most bytes that any target holds in registers.
const maxTable = 256

func withoutExtension(v *ir.Value) *ir.Value {
	if v.Op() == ir.SExt {
		return v.Arg(0)
	}
	return v
}

// findTables finds the gathers from what is small, or may turn out to be.
func findTables(f *analysis.Func) map[*ir.Instr]Table {
	shapes, tables := f.Uniformity(), map[*ir.Instr]Table{}
	lengths := map[*ir.Value]*ir.Value{} // by index, from the checks that have been passed
	var learn func(c *ir.Value, depth int) (indices []*ir.Value)
	learn = func(c *ir.Value, depth int) []*ir.Value {
		const maxDepth = 16
		switch op := c.Op(); {
		case !shapes.Of(c).Varying:
		case op == ir.And && depth < maxDepth:
			return append(learn(c.Arg(0), depth+1), learn(c.Arg(1), maxDepth)...)
		case (op == ir.LtU || op == ir.LtS) && shapes.Of(c.Arg(1)).Uniform():
			if index, length := f.Ranges().Operands(c.Def); length.Lo >= 0 && (op == ir.LtU || index.Lo >= 0) {
				lengths[withoutExtension(c.Arg(0))] = c.Arg(1)
				return []*ir.Value{withoutExtension(c.Arg(0))}
			}
		}
		return nil
	}
	var visit func(region []*ir.Instr, inLoop bool)
	visit = func(region []*ir.Instr, inLoop bool) {
		var learnt []*ir.Value
		for _, in := range region {
			if visit(in.Body, inLoop || in.Op == ir.Loop); in.Op == ir.Check || in.Op == ir.Guard {
				learnt = append(learnt, learn(in.Args[0], 0)...)
			} else if a, ok := tableAddress(in, shapes); ok {
				// Nothing tells how long a slice is, but a byte or a label from data is likely to pick among a few.
				t := Table{lengths[a.Index], f.Ranges().Of(a.Index).Hi}
				label := a.Index.Op() == ir.Load && a.Index.Type == ir.I32 && a.Scale == in.AccessSize() && !inLoop
				if isSmall(f, a) || t.Length != nil && (t.Most < maxTable || label) {
					tables[in] = t
				}
			}
		}
		for _, index := range learnt {
			delete(lengths, index)
		}
	}
	visit(f.Body, false)
	return tables
}

// tableAddress returns that of a gather whose elements lie a few of their own size apart.
func tableAddress(in *ir.Instr, shapes *analysis.Uniformity) (analysis.Address, bool) {
	const maxFields = 4
	if in.Op != ir.Load || in.Root.Space == ir.Private || !shapes.Of(in.Args[0]).Varying {
		return analysis.Address{}, false
	}
	a, size := shapes.AddressOf(in.Args[0], true), in.AccessSize()
	return a, a.Index != nil && a.Scale > 0 && a.Scale%size == 0 && a.Scale <= maxFields*size
}

func isSmall(f *analysis.Func, a analysis.Address) bool {
	return f.Ranges().Of(a.Index).In(analysis.Interval{Hi: maxTable/a.Scale - 1})
}

// findUpdates finds the scatters of an operation on what is there, as in counts[k]++, and gives the place of that operand.
func findUpdates(f *analysis.Func) map[*ir.Instr]int {
	updates := map[*ir.Instr]int{}
	ir.EachRegion(f.Func, func(region []*ir.Instr) {
		current := map[*ir.Value]*ir.Instr{} // the loads that nothing can have made stale
		for _, in := range region {
			if in.Op == ir.Load && !in.Root.Stable {
				current[in.Result()] = in
			} else if in.Op == ir.Store && f.Uniformity().Of(in.Args[0]).Varying && isQuick(in.Args[1]) {
				if i := slices.IndexFunc(in.Args[1].Def.Args, func(v *ir.Value) bool {
					load := current[v]
					return load != nil && load.Args[0] == in.Args[0] && load.Root == in.Root && load.AccessSize() == in.AccessSize()
				}); i >= 0 {
					updates[in] = i
				}
			}
			if in.Op.IsWrite() || in.Op.HasBody() {
				maps.DeleteFunc(current, func(_ *ir.Value, load *ir.Instr) bool { return in.Root == nil || analysis.MayAlias(in.Root, load.Root) })
			}
		}
	})
	return updates
}

// isQuick reports whether a value is made of two by one quick scalar instruction.
func isQuick(v *ir.Value) bool {
	op := v.Op()
	return v.Type.Bits() >= 32 && (op.Is(ir.LowBits|ir.Extreme) || op == ir.FAdd || op == ir.FSub || op == ir.FMul)
}

// A Sweep is the elements that an access to a private array can reach, by its index.
type Sweep struct {
	analysis.Address
	First, Count int64
	// Addend is what an update adds or subtracts, so that zero leaves an element as it is; or else nil.
	Addend *ir.Value
}

// gathers are what is known of a function's gathers and scatters.
type gathers struct {
	f       *analysis.Func
	tables  map[*ir.Instr]Table
	updates map[*ir.Instr]int
	updated map[*ir.Instr]bool // the loads of those
}

func newGathers(f *analysis.Func) gathers {
	g := gathers{f, findTables(f), findUpdates(f), map[*ir.Instr]bool{}}
	for store, place := range g.updates {
		g.updated[store.Args[1].Arg(place).Def] = true
	}
	return g
}

// sweep returns an access's, and what that costs for a thread. That is more than laneByLane unless it is worth making.
func (g gathers) sweep(in *ir.Instr, lanes int) (s Sweep, cycles float64) {
	if in.Op != ir.Load && in.Op != ir.Store || in.Root.Space != ir.Private {
		return s, math.Inf(1)
	}
	a, size := g.f.Uniformity().AddressOf(in.Args[0], false), in.AccessSize()
	if a.Index == nil || len(a.Terms) > 0 || a.Scale < size || a.Constant < 0 || a.Constant+size > in.Root.Size {
		return s, math.Inf(1)
	}
	s = Sweep{Address: a, First: -a.Constant / a.Scale, Count: (in.Root.Size-size-a.Constant%a.Scale)/a.Scale + 1}
	each := 1.0 // cycles for a register of an element
	if size != 4 {
		each = 2 // a long one takes two, and a narrow one is packed
	}
	if place, ok := g.updates[in]; ok && (in.Args[1].Op() == ir.Add || in.Args[1].Op() == ir.Sub && place == 0) {
		s.Addend, each = in.Args[1].Arg(1-place), 0.75*each
	}
	return s, each * float64(s.Count) / float64(lanes)
}

// cost is that of a gather or scatter for a thread, in cycles.
func (g gathers) cost(in *ir.Instr, lanes int) float64 {
	const lookup = 0.4
	_, swept := g.sweep(in, lanes)
	switch t, table := g.tables[in]; {
	case g.updated[in]:
		return 0
	case table && t.Most < maxTable:
		return lookup
	}
	return min(swept, laneByLane)
}

// chooseAccesses decides how a version's gathers and scatters are made.
func (p planner) chooseAccesses(v *Version) {
	g, sweeps := newGathers(p.Analyse(v.Func)), map[*ir.Instr]Sweep{}
	for in := range ir.All(v.Body) {
		if s, cycles := g.sweep(in, v.Lanes); cycles <= laneByLane {
			sweeps[in] = s
		}
	}
	if len(sweeps) > 0 && p.Allows(sweepOption) {
		v.Sweeps = sweeps
	}
	if len(g.tables) > 0 && v.Patterns != nil && p.Allows(tablesOption) {
		v.Tables = g.tables
	}
	if len(g.updates) > 0 && p.Allows(updatesOption) {
		v.Updates = g.updates
	}
}
