package combine

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// markInRange marks the narrow stores that lose no bits. AVX packs lanes by clamping them, so the others must clear the high bits first.
func markInRange(f *analysis.Func) *ir.Func {
	picks := func(in *ir.Instr) bool {
		return in.Op.IsWrite() && in.Narrow != ir.Whole && !slices.ContainsFunc(in.Args[1:], func(v *ir.Value) bool {
			return !f.Ranges().Of(v).In(analysis.Interval{Hi: 1<<(8*in.AccessSize()) - 1})
		})
	}
	return ir.ReplaceSome(f.Func, picks, func(r *ir.Rewriter, in *ir.Instr) bool {
		attrs := in.Attrs
		attrs.Imm = ir.InRange
		r.Emit(in.Op, nil, attrs, r.GetAll(in.Args)...)
		return true
	})
}
