package simd

// Finding accesses that lie side by side.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// A fill is loads, or stores, that together cover some bytes without gaps. One access
// can stand for them: a load in the place of the first, or a store in the place of the last.
// A check that fails between two stores leaves what the launch wrote unspecified anyway.
type fill struct {
	parts  []*ir.Instr // in program order
	at     []int64     // their offsets from the first
	lowest int64
}

func (f *fill) last() *ir.Instr { return f.parts[len(f.parts)-1] }

// byteOf returns where in the fill a part starts.
func (f *fill) byteOf(part *ir.Instr) int64 { return f.at[slices.Index(f.parts, part)] - f.lowest }

// fillFrom completes the fill that a region's first instruction starts, from accesses that fit, or returns nil.
func fillFrom(region []*ir.Instr, bytes int64, fits func(*ir.Instr) bool) *fill {
	const maxDistance = 400
	first, start := region[0], sumOf(region[0].Args[0])
	f, covered, filled, highest := &fill{}, map[int64]bool{}, int64(0), int64(0)
	for _, in := range region[:min(len(region), maxDistance)] {
		switch {
		case first.Op == ir.Load && !in.Removable(), in.Op.IsTerminator(), in.Op.HasBody() && !isSelfContained(in):
			return nil
		case in.Op == ir.If && ir.Contains(in.Body, ir.Br):
			return nil // what follows may run under another mask
		case !in.Op.IsAccess(), in.Root != first.Root && (first.Op == ir.Load || in.Root.Stable || in.Root.Space == ir.Private):
			continue
		}
		at, near := start.distanceTo(sumOf(in.Args[0]))
		if in.Root != first.Root || in.Op.IsAtomic() || !near || !fits(in) {
			return nil
		}
		size := in.AccessSize()
		for i := range size {
			if covered[at+i] {
				return nil
			}
			covered[at+i] = in.Op == first.Op
		}
		if in.Op != first.Op {
			continue // a load of what is yet to be stored
		}
		f.parts, f.at = append(f.parts, in), append(f.at, at)
		f.lowest, highest = min(f.lowest, at), max(highest, at+size)
		if filled += size; highest-f.lowest > bytes {
			return nil
		} else if filled == bytes {
			return f
		}
	}
	return nil
}

// isSelfContained reports whether a block only computes values, from memory that does not change.
func isSelfContained(block *ir.Instr) bool {
	inside := map[*ir.Instr]bool{block: true}
	for in := range ir.All(block.Body) {
		inside[in] = true
		if in.Op == ir.Br && !inside[in.Target] || in.Op.IsAccess() && !in.Root.Stable && in.Root.Space != ir.Private {
			return false
		}
	}
	return true
}
