package simd

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// Choices about the order of threads, and how often they run.

// isRepeatable reports whether running a thread twice is the same as running it
// once. Gangs can then overlap, to reach the end of a span or an aligned address.
func isRepeatable(f *ir.Func) bool {
	loaded, stored := map[*ir.Root]bool{}, map[*ir.Root]bool{}
	for in := range ir.All(f.Body) {
		switch {
		case in.Op.IsAtomic() || in.Op == ir.Record:
			return false
		case !in.Op.IsAccess() || in.Root.Space == ir.Private || in.Root.Stable:
		case in.Op == ir.Store:
			stored[in.Root] = true
		default:
			loaded[in.Root] = true
		}
	}
	for root := range loaded {
		if stored[root] || root.Space == ir.Global && !root.Alone {
			return false
		}
	}
	return true
}

// What a value is computed from.
const (
	fromX = 1 << iota
	fromY
	fromLoop
	fromMemory
)

// A walk is a way through memory in which neighbours along y share more cache lines than a
// whole row of threads leaves in the cache. Rows are then run a strip at a time.
type walk int

const (
	alongRows   walk = iota // no strips
	acrossRows              // x alone picks a row of memory, as in a transpose
	downColumns             // each thread walks down a column that is the same for every row, as in a matrix product
)

// walkOf is given the wide version.
func walkOf(f *ir.Func) (how walk) {
	if !hasRows(f) {
		return alongRows
	}
	shapes, from := analysis.FindUniformity(f), map[*ir.Value]int{}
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
			} else if how == alongRows && from[at]&^fromLoop == fromX|fromY && isScaledX(addressOf(in, shapes).index, from) {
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

func hasRows(f *ir.Func) bool {
	for in := range ir.All(f.Body) {
		if in.Op == ir.ThreadID && in.Imm == 1 {
			return true
		}
	}
	return false
}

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
