package plan

// Borders: the few threads between two spans, where an index is clamped or wraps round.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector/versioning"
	"github.com/throng/throng/internal/ir"
)

var (
	edgeOption = opt.DefineOption("scalar-borders")
	tailOption = opt.DefineOption("masked-tails")
)

// hasBorders reports whether spans are likely to end again and again: in every row, or at each multiple of a divisor.
func hasBorders(f *analysis.Func) bool {
	shapes, rows := f.Uniformity(), hasRows(f.Func)
	for in := range ir.All(f.Body) {
		if len(in.Args) != 2 || !in.Op.Is(ir.Lanewise) {
			continue
		}
		x, y := shapes.Of(in.Args[0]), shapes.Of(in.Args[1])
		switch op := in.Op; {
		case x.Varying || y.Varying || x == y:
		case op.Is(ir.Division), op == ir.And:
			if versioning.EndsSpans(f, in, x.Stride+y.Stride) {
				return true
			}
		case rows && !op.Is(ir.Unsigned) && op.Is(ir.IntCompare|ir.Extreme):
			return true
		}
	}
	return false
}

// edge returns a version for borders, and the widest that it runs sooner than a vector of the general version would.
func (p planner) edge(f *ir.Func, general *Version) (*Version, int) {
	if !p.Allows(edgeOption) {
		return nil, 0
	}
	gang := float64(general.Lanes)*vectorCost(p.Analyse(general.Func), general.Lanes) + maskCycles
	f = p.Run(f, versioning.BoundWraps)
	one := p.version(f, Shape{1, 1, 1}, false)
	return one, min(max(int(gang/(straightCost(f)+1)), 2), general.Lanes-1)
}

// tail is given the kernel once its rows are split. Of the passes for full gangs, it has none.
func (p planner) tail(split *ir.Func) *Version {
	if !p.Allows(tailOption) {
		return nil
	}
	f := p.Run(versioning.Masked(split), slices.Concat(guarding, narrowing, merging)...)
	if p.Facts.Interruptible {
		f = p.Run(f, pollsPass)
	}
	return &Version{Func: f, Shape: Shape{p.plan.Target.Lanes(), 1, 1}, Shapes: p.Analyse(f).Uniformity(), Live: p.Analyse(f).Liveness()}
}

// straightCost is scalarCost for threads whose branches all go the way of the last one's.
func straightCost(f *ir.Func) (cycles float64) {
	for in, runs := range analysis.Weighted(f.Body) {
		if isDivision(in.Op) {
			runs *= 10
		}
		cycles += runs / 3
	}
	return cycles
}
