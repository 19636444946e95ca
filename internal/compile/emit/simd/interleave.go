package simd

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// interleaving chooses how many vectors the wide version works on at once.
// More hide the latency of dependent operations and share the scalar work. But
// they take registers and compile time, and idle more when threads diverge.
func interleaving(f *ir.Func, private int64, target Target) int {
	shapes := analysis.FindUniformity(f)
	size, carried, gathers := 0, carriedRegisters(f, shapes), 0
	long := false // a loop carries 64-bit lanes, whose halves already overlap
	for in := range ir.All(f.Body) {
		long = long || in.Op == ir.Loop && slices.ContainsFunc(in.Results, func(v *ir.Value) bool { return v.Type == ir.F64 && shapes.Of(v).Varying })
		size += registers(shapes, in.Results)
		if in.Op.IsAccess() && shapes.Of(in.Args[0]).Varying {
			size += 8
			gathers++
		}
	}
	switch room := target.Registers; {
	case private*int64(target.Lanes) > 32<<10 || size > 400 || carried > room/2 || carried > room/3 && long || walksRows(f, shapes):
		return 1
	case size > 300 || size > 100 && carried > 0 || carried > room/8 || gathers > 2:
		return 2
	}
	return 4
}

// carriedRegisters returns the most registers that a loop keeps for each vector.
func carriedRegisters(f *ir.Func, shapes *analysis.Uniformity) (most int) {
	for in := range ir.All(f.Body) {
		switch {
		case in.Op == ir.Loop && shapes.Partial[in]:
			most = max(most, registers(shapes, in.Results)+2) // with its mask and a result
		case in.Op == ir.Loop:
			most = max(most, registers(shapes, in.Results))
		}
	}
	return most
}

// walksRows reports whether each thread steps through memory of its own in a
// loop. More such streams than a vector has lanes evict each other from the cache.
func walksRows(f *ir.Func, shapes *analysis.Uniformity) bool {
	for loop := range ir.All(f.Body) {
		if loop.Op != ir.Loop {
			continue
		}
		inside := map[*ir.Instr]bool{loop: true}
		for in := range ir.All(loop.Body) {
			inside[in] = true
			if in.Op.IsAccess() && in.Root.Space != ir.Private {
				a := addressOf(in, shapes)
				if a.index != nil && shapes.Of(a.index).Varying && !inside[a.index.Def] {
					return true
				}
			}
		}
	}
	return false
}
