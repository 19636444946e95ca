package plan

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

// interleaving chooses how many vectors the wide version works on at once.
// More hide the latency of dependent operations and share the scalar work. But
// they take registers and compile time, and idle more when threads diverge.
func interleaving(f *analysis.Func, private int64, t target.Target) int {
	shapes := f.Uniformity()
	size, carried, gathers := 0, carriedRegisters(f), 0
	long := false // a loop carries 64-bit lanes, whose halves already overlap
	for in := range ir.All(f.Body) {
		long = long || in.Op == ir.Loop && slices.ContainsFunc(in.Results, func(v *ir.Value) bool { return v.Type == ir.F64 && shapes.Of(v).Varying })
		size += shapes.Registers(in.Results)
		if in.Op.IsAccess() && shapes.Of(in.Args[0]).Varying {
			size += 8
			gathers++
		}
	}
	rows := rowsAtOnce(f, t)
	switch room := t.Registers; {
	case private*int64(t.Lanes()) > 32<<10 || size > 400 || carried > room/2 || carried > room/3 && long || walksRows(f):
		return 1
	case rows > 0:
		return rows
	case size > 300 || size > 100 && carried > 0 || carried > room/8 || gathers > 2:
		return 2
	}
	return 4
}

// carriedRegisters returns the most registers that a loop keeps for each vector.
func carriedRegisters(f *analysis.Func) (most int) {
	for in := range ir.All(f.Body) {
		switch {
		case in.Op == ir.Loop && f.Uniformity().Partial[in]:
			most = max(most, f.Uniformity().Registers(in.Results)+2) // with its mask and a result
		case in.Op == ir.Loop:
			most = max(most, f.Uniformity().Registers(in.Results))
		}
	}
	return most
}

// rowsAtOnce returns how many vectors of threads should walk their rows together, if the rows are a constant apart, or else 0.
func rowsAtOnce(f *analysis.Func, t target.Target) (vectors int) {
	const streams, crowded = 16, 2 << 10 // rows that are a multiple of that apart fall into few sets of the cache
	hottest := 2.0
	for _, runs := range analysis.Weighted(f.Body) {
		hottest = max(hottest, runs)
	}
	for in, runs := range analysis.Weighted(f.Body) {
		if runs < hottest || !in.Op.IsAccess() || in.Root.Space == ir.Private {
			continue
		}
		switch stride := f.Uniformity().Of(in.Args[0]).Stride; {
		case stride != 0 && stride%crowded == 0:
			return 1
		case max(stride, -stride) > ir.PieceSize:
			vectors = max(streams/t.Lanes(), 1)
		}
	}
	return vectors
}

// walksRows reports whether each thread steps through memory of its own in a
// loop. More such streams than a vector has lanes evict each other from the cache.
func walksRows(f *analysis.Func) bool {
	for loop := range ir.All(f.Body) {
		if loop.Op != ir.Loop {
			continue
		}
		for in := range ir.All(loop.Body) {
			if in.Op.IsAccess() && in.Root.Space != ir.Private {
				if a := f.Uniformity().AddressOf(in.Args[0], true); a.Index != nil && !f.Order().Encloses(loop, a.Index.Def) {
					return true
				}
			}
		}
	}
	return false
}
