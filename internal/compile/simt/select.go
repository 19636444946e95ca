package simt

// Choosing the cheapest form of each operation, by what is known of its operands.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// narrow does in 32 bits what fits, except the scaling of indices, which is left to the access.
func narrow(f *analysis.Func) *ir.Func {
	scaling := map[*ir.Value]bool{}
	for in := range ir.All(f.Body) {
		if in.Op.IsAccess() && in.AccessSize() > 1 {
			for _, v := range analysis.Subscripts(in.Args[0]).Absorbed {
				scaling[v] = true
			}
		}
	}
	return opt.Narrow(f, func(v *ir.Value) bool { return !scaling[v] })
}

// scaleOffsets makes an access count in elements, as addressing modes and C do.
// Its parts lie within one object, and so their sum cannot wrap.
func scaleOffsets(f *ir.Func) *ir.Func {
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if !in.Op.IsAccess() || in.Scaled || in.AccessSize() == 1 {
			return false
		}
		size, a := in.AccessSize(), analysis.Subscripts(in.Args[0])
		if a.Constant%size != 0 || slices.ContainsFunc(a.Terms, func(t analysis.Term) bool { return t.Scale%size != 0 }) {
			return false
		}
		index := r.Int(0)
		for _, t := range a.Terms {
			index = exact(r.Builder, ir.Add, index, exact(r.Builder, ir.Mul, r.Get(t.Value), r.Int(t.Scale/size)))
		}
		attrs, args := in.Attrs, r.GetAll(in.Args)
		attrs.Scaled, args[0] = true, exact(r.Builder, ir.Add, index, r.Int(a.Constant/size))
		r.SetAll(in.Results, r.Emit(in.Op, ir.Types(in.Results), attrs, args...))
		return true
	})
}

// exact builds arithmetic that is known not to wrap.
func exact(b *ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
	return b.Value(op, x.Type, ir.Attrs{NoWrap: true}, x, y)
}

// useRanges passes on what ranges prove. Arithmetic that cannot wrap lets the
// driver's compiler simplify indices, and dividing costs less without a sign.
func useRanges(f *analysis.Func) *ir.Func {
	ranges := f.Ranges()
	return ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		switch x, y := ranges.Operands(in); {
		case (in.Op == ir.Add || in.Op == ir.Sub || in.Op == ir.Mul) && ranges.NeverWraps(in):
			r.Set(in.Result(), exact(r.Builder, in.Op, r.Get(in.Args[0]), r.Get(in.Args[1])))
		case in.Op == ir.Shl && in.Args[1].IsConst && in.Args[1].Unsigned() < 31 && ranges.NeverWraps(in):
			r.Set(in.Result(), exact(r.Builder, ir.Mul, r.Get(in.Args[0]), r.Const(in.Result().Type, 1<<in.Args[1].Bits)))
		case in.Op.Is(ir.Division) && x.Lo >= 0 && y.Lo >= 0:
			r.Set(in.Result(), r.Op(in.Op.WithoutSign(), r.GetAll(in.Args)...))
		default:
			return false
		}
		return true
	})
}

// dropAssumptions comes once ranges are of no more use.
func dropAssumptions(f *ir.Func) *ir.Func {
	return ir.Replace(f, func(_ *ir.Rewriter, in *ir.Instr) bool { return in.Op == ir.Assume })
}
