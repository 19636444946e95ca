package simd

// Choices about the order of threads, and how often they run.

import (
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/opt"
)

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

// stripWidth returns how many threads of a row to run before going on to the next,
// or 0 for all. Strips pay if neighbours along y share more cache lines than a
// whole row leaves in the cache. That is so when each walks down a column that is
// the same for every row, as in a matrix product, and when x alone picks a row of
// memory, as in a transpose. It is given the wide version.
func stripWidth(f *ir.Func, gang int) (width int) {
	const acrossRows = 64
	shapes, from := opt.FindUniformity(f), map[*ir.Value]int{}
	hasRows := false
	for in := range ir.All(f.Body) {
		sources := 0
		for _, a := range in.Args {
			sources |= from[a]
		}
		switch {
		case in.Op == ir.ThreadID && in.Imm < 2:
			sources, hasRows = fromX<<in.Imm, hasRows || in.Imm == 1
		case in.Op == ir.Loop:
			sources |= fromLoop
		case in.Op.IsAccess() && in.Root.Space == ir.Global:
			at := in.Args[0]
			if from[at] == fromX|fromLoop {
				width = max(gang, 32)
			} else if width == 0 && from[at]&^fromLoop == fromX|fromY && isScaledX(addressOf(in, shapes).index, from) {
				width = acrossRows
			}
			fallthrough
		case in.Op == ir.Block, in.Op.IsAccess():
			sources = fromMemory
		}
		for _, v := range in.Results {
			from[v] = sources
		}
	}
	if !hasRows {
		return 0
	}
	return width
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
