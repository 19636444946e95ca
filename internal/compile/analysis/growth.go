package analysis

// Sums that grow by small steps, in loops of bounded length, stay small. Intervals alone
// cannot tell, since they know nothing of how often a loop has run: counts and tables of Go's int would need 64 bits.

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/ir"
)

// ceilings bound the 64-bit parameters of some loops, and all that some private roots hold.
type ceilings struct {
	params map[*ir.Value]Interval
	roots  map[*ir.Root]Interval
}

// BoundGrowth sharpens the ranges with what can be told that way.
func (f *Func) BoundGrowth() {
	g := &growth{f: f, stores: map[*ir.Root][]*ir.Instr{}, loops: map[*ir.Instr]*ir.Instr{}}
	var params []*ir.Value
	var survey func(region []*ir.Instr, loop *ir.Instr)
	survey = func(region []*ir.Instr, loop *ir.Instr) {
		for _, in := range region {
			switch g.loops[in] = loop; {
			case in.Op == ir.Loop:
				params = append(params, in.Results...)
				survey(in.Body, in)
			case in.Op.IsAccess() && in.Root.Space == ir.Private && (in.Op != ir.Load || in.AccessType() != ir.I64):
				g.stores[in.Root] = append(g.stores[in.Root], in)
			default:
				survey(in.Body, loop)
			}
		}
	}
	survey(f.Body, nil)
	found := ceilings{map[*ir.Value]Interval{}, map[*ir.Root]Interval{}}
	for _, p := range params {
		if p.Type != ir.I64 || f.Ranges().Of(p).Fits32() {
			continue
		}
		if r, ok := g.bound(func() bool { return g.value(p) }); ok {
			found.params[p] = r
		}
	}
	for root := range g.stores {
		if r, ok := g.bound(func() bool { return g.root(root) }); ok {
			found.roots[root] = r
		}
	}
	if len(found.params)+len(found.roots) > 0 {
		f.ranges = findRanges(f.Func, f.Facts, nil, found)
	}
}

// IsShallow reports whether a root is private, and only ever accessed as 64-bit integers that fit 32.
func (a *Ranges) IsShallow(root *ir.Root) bool {
	_, bounded := a.ceilings.roots[root]
	return bounded
}

// A growth follows values back to small ones. All on the way are chosen among others, or are another plus a small step.
type growth struct {
	f      *Func
	stores map[*ir.Root][]*ir.Instr // and loads of other types
	loops  map[*ir.Instr]*ir.Instr  // the innermost around each instruction

	seen   map[*ir.Value]bool
	roots  map[*ir.Root]bool
	starts Interval
	steps  []growthStep
}

type growthStep struct {
	in *ir.Instr
	by Interval
}

// bound adds to the smallest and largest start every step, as often as it can be taken.
func (g *growth) bound(follow func() bool) (Interval, bool) {
	const room = 1 << 30
	if g.seen, g.roots, g.starts, g.steps = map[*ir.Value]bool{}, map[*ir.Root]bool{}, (Interval{}), nil; !follow() {
		return Interval{}, false
	}
	lo, hi := float64(g.starts.Lo), float64(g.starts.Hi)
	for _, step := range g.steps {
		times := 1.0
		for loop := g.loops[step.in]; loop != nil; loop = g.loops[loop] {
			if len(g.roots) > 0 || slices.ContainsFunc(loop.Results, func(p *ir.Value) bool { return g.seen[p] }) {
				times *= math.Min(g.f.MaxTrips(loop), room+1)
			}
		}
		lo, hi = lo+times*float64(min(step.by.Lo, 0)), hi+times*float64(max(step.by.Hi, 0))
	}
	return Interval{int64(lo), int64(hi)}, lo > -room && hi < room
}

func (g *growth) root(root *ir.Root) bool {
	if g.roots[root] {
		return true
	}
	g.roots[root] = true
	return !slices.ContainsFunc(g.stores[root], func(in *ir.Instr) bool { return in.Op != ir.Store || in.AccessType() != ir.I64 || !g.value(in.Args[1]) })
}

func (g *growth) value(v *ir.Value) bool {
	const maxValues = 256
	ranges := g.f.Ranges()
	if r := ranges.Of(v); r.Fits32() {
		g.starts = g.starts.Union(r)
		return true
	} else if g.seen[v] || len(g.seen) == maxValues {
		return g.seen[v]
	}
	g.seen[v] = true
	all := func(values []*ir.Value) bool {
		return !slices.ContainsFunc(values, func(v *ir.Value) bool { return !g.value(v) })
	}
	step := func(from *ir.Value, by Interval) bool {
		g.steps = append(g.steps, growthStep{v.Def, by})
		return g.value(from)
	}
	switch op := v.Op(); {
	case op == ir.Block, op == ir.Loop:
		return all(g.f.Sources()[v])
	case op == ir.Select, op == ir.MinS, op == ir.MaxS:
		return all(v.Def.Args[len(v.Def.Args)-2:])
	case op == ir.Load:
		return v.Def.Root.Space == ir.Private && g.root(v.Def.Root)
	case op == ir.Add && ranges.Of(v.Arg(0)).Fits32():
		return step(v.Arg(1), ranges.Of(v.Arg(0)))
	case op == ir.Add && ranges.Of(v.Arg(1)).Fits32():
		return step(v.Arg(0), ranges.Of(v.Arg(1)))
	case op == ir.Sub && ranges.Of(v.Arg(1)).Fits32():
		return step(v.Arg(0), Interval{-ranges.Of(v.Arg(1)).Hi, -ranges.Of(v.Arg(1)).Lo})
	}
	return false
}
