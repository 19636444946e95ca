package linker

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// What a kernel is first compiled for, and what emit and explain assume.

// TypicalFacts returns what holds for most launches of the kernel: sizes up to
// 2^24, other integers up to 2^15, and 256 threads in a group.
// A launch that does not fit widens them.
func (k *Kernel) TypicalFacts() analysis.Facts {
	small, large := analysis.Interval{Hi: analysis.Magnitudes[0]}, analysis.Interval{Hi: analysis.Magnitudes[1]}
	facts := analysis.Facts{Size: [3]int64{large.Hi, small.Hi, small.Hi}}
	for in := range ir.All(k.Func.Body) {
		if (in.Op == ir.ThreadID || in.Op == ir.LocalID || in.Op == ir.GroupID) && in.Imm > 0 {
			facts.Size[0] = small.Hi
		}
	}
	if k.NeedsGroups {
		facts.Group = [3]int64{256, 1, 1}
		if facts.Size[0] == small.Hi {
			facts.Group = [3]int64{16, 16, 1}
		}
	}
	for _, p := range k.Params {
		switch {
		case p.Kind == Address, p.Type != ir.I64:
			facts.Params = append(facts.Params, analysis.Stored(p.Type, p.Narrow))
		case p.Kind == Extent:
			facts.Params = append(facts.Params, analysis.Interval{Hi: analysis.Magnitudes[4]})
		case p.Header:
			facts.Params = append(facts.Params, large)
		default:
			facts.Params = append(facts.Params, small)
		}
	}
	return facts
}
