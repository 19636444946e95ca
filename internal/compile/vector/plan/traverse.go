package plan

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// The order in which the rows of a grid run.

// What a value is computed from.
const (
	fromX = 1 << iota
	fromY
	fromLoop
	fromMemory
)

// A traversal is a way through memory in which neighbours along y share more cache lines than a
// whole row of threads leaves in the cache. Rows are then run a strip at a time.
type traversal int

const (
	alongRows   traversal = iota // no strips
	acrossRows                   // x alone picks a row of memory, as in a transpose
	downColumns                  // each thread walks down a column that is the same for every row, as in a matrix product
	packed                       // a gang walks a copy that it has made of such columns, or of rows that x picks
)

// traversal is given the wide version, and its rows' length if that is known.
func (p planner) traversal(wide *analysis.Func, row int64) traversal {
	how := traversalOf(wide)
	if ir.Contains(wide.Body, ir.Revisits) {
		how = packed
	}
	if how == alongRows || p.Facts.Grouped() || row > 0 && row < int64(p.plan.Target.Lanes()) || !p.Allows(stripsOption) {
		return alongRows
	}
	return how
}

// strip returns Phase.Strip, given the wide version's gang.
func (how traversal) strip(s Shape) int {
	return [...]int{acrossRows: 64, downColumns: max(s.Width(), 32), packed: s.Width()}[how]
}

func traversalOf(f *analysis.Func) (how traversal) {
	if !hasRows(f.Func) {
		return alongRows
	}
	shapes, from := f.Uniformity(), map[*ir.Value]int{}
	for in := range ir.All(f.Body) {
		sources := 0
		for _, a := range in.Args {
			sources |= from[a]
		}
		switch {
		case in.Op == ir.ThreadID && in.Imm < 2:
			sources = fromX << in.Imm
		case in.Op == ir.Loop:
			sources |= fromLoop
		case in.Op.IsAccess() && in.Root.Space == ir.Global:
			at := in.Args[0]
			if from[at] == fromX|fromLoop {
				how = downColumns
			} else if how == alongRows && from[at]&^fromLoop == fromX|fromY && isScaledX(shapes.AddressOf(at, true).Index, from) {
				how = acrossRows
			}
			fallthrough
		case in.Op == ir.Block, in.Op.IsAccess():
			sources = fromMemory
		}
		for _, v := range in.Results {
			from[v] = sources
		}
	}
	return how
}

func hasRows(f *ir.Func) bool { return analysis.UsesAxis(f, 1) }

// isScaledX reports whether an index is x times something that is the same for every row, plus anything.
func isScaledX(index *ir.Value, from map[*ir.Value]int) bool {
	switch {
	case index == nil:
		return false
	case index.Op() == ir.Add:
		return isScaledX(index.Arg(0), from) || isScaledX(index.Arg(1), from)
	}
	const leastRow = 64
	return index.Op() == ir.Mul && from[index] == fromX && (!index.Arg(1).IsConst || index.Arg(1).Bits >= leastRow)
}

// hasFewStreams reports whether a row's threads move along so few places in memory that a band's would not evict each other.
func hasFewStreams(f *analysis.Func) bool {
	const near, maxStreams = 256, 4
	var streams []*ir.Instr
	for in := range ir.All(f.Body) {
		if !in.Op.IsAccess() || f.Uniformity().Of(in.Args[0]).Uniform() {
			continue
		}
		at := analysis.AffineOf(in.Args[0])
		if !slices.ContainsFunc(streams, func(other *ir.Instr) bool {
			distance, known := at.DistanceTo(analysis.AffineOf(other.Args[0]))
			return other.Root == in.Root && known && max(distance, -distance) < near
		}) {
			if streams = append(streams, in); len(streams) > maxStreams {
				return false
			}
		}
	}
	return true
}
