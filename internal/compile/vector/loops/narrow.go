package loops

// Reductions in narrower lanes than the loop's variables have.

import (
	"math"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// maxSmallTerm leaves runs of thousands of iterations whose sum fits 32 bits.
const maxSmallTerm = 1 << 18

// Narrow does in 32 bits the reductions that fit, if need be by having fewer iterations run at once,
// and gives sums their terms as products of 16-bit factors where it can.
func (o *Outlined) Narrow() {
	ranges, short := analysis.FindRanges(o.Body, o.Facts), analysis.Stored(ir.I32, ir.S16)
	o.Body = opt.Sweep(ir.Replace(o.Body, func(r *ir.Rewriter, in *ir.Instr) bool {
		if in.Op != ir.Reduce || o.Reductions[in.Imm].IsSearch() || !in.Args[0].Type.IsInt() {
			return false
		}
		reduction, term := &o.Reductions[in.Imm], in.Args[0]
		bounds, operands := ranges.Of(term), []*ir.Value{r.Get(term)}
		switch op := reduction.Op; {
		case term.Type == ir.I32:
		case op == ir.Add && bounds.In(analysis.Interval{Lo: -maxSmallTerm, Hi: maxSmallTerm}):
			o.Facts.Size[0] = min(o.Facts.Size[0], math.MaxInt32/max(bounds.Hi, -bounds.Lo, 1))
			reduction.Type = ir.I32
		case op != ir.Add && op != ir.Mul && bounds.Fits32():
			reduction.Type = ir.I32
		}
		switch {
		case reduction.Op != ir.Add || reduction.Type != ir.I32:
		case term.Op() == ir.Mul && ranges.Of(term.Arg(0)).Union(ranges.Of(term.Arg(1))).In(short):
			operands = r.GetAll(term.Def.Args)
		case bounds.In(short):
			operands = append(operands, r.Const(ir.I32, 1))
		}
		for i, v := range operands {
			operands[i] = r.Resize(reduction.Type, v)
		}
		r.Emit(ir.Reduce, nil, in.Attrs, operands...)
		return true
	}))
}
