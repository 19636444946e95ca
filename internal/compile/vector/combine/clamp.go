package combine

// Clamps that are written with branches or bit tricks become a minimum and a maximum, whose range is known.

import (
	"math/bits"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

func findClamps(f *analysis.Func) *ir.Func {
	// kept returns the operand of which an instruction keeps only the bits of a mask.
	kept := func(in *ir.Instr) (int, int64) {
		switch {
		case in.Op == ir.And && in.Args[1].IsConst:
			return 0, in.Args[1].Bits
		case in.Op == ir.Store && in.Narrow != ir.Whole:
			return 1, 1<<(8*in.AccessSize()) - 1
		}
		return 0, -1
	}
	picks := func(in *ir.Instr) bool {
		if in.Op == ir.Select {
			return isLowerClamp(in.Args[0], in.Args[1], in.Args[2])
		}
		i, mask := kept(in)
		return mask > 0 && saturationOf(in.Args[i], mask) != nil
	}
	return ir.ReplaceSome(f.Func, picks, func(r *ir.Rewriter, in *ir.Instr) bool {
		args := r.GetAll(in.Args)
		if in.Op == ir.Select {
			r.Set(in.Result(), r.Op(ir.MaxS, args[2], args[1]))
			return true
		}
		i, mask := kept(in)
		s := saturationOf(in.Args[i], mask)
		args[i] = r.OpConst(ir.ShrU, r.OpConst(ir.MaxS, r.OpConst(ir.MinS, r.Get(s.x), s.most), 0), s.shift)
		r.SetAll(in.Results, r.Emit(in.Op, ir.Types(in.Results), in.Attrs, args...))
		return true
	})
}

// isLowerClamp reports whether "if c { return x }; return y" holds from below what y holds from above.
func isLowerClamp(c, x, y *ir.Value) bool {
	return c.Op() == ir.LtS && x.IsConst && c.Arg(1).Is(x.Bits) && y.Op() == ir.MinS && y.Arg(0) == c.Arg(0) && y.Arg(1).IsConst && x.Bits <= y.Arg(1).Bits
}

// A saturation is x, held between 0 and most, and shifted down.
type saturation struct {
	x           *ir.Value
	most, shift int64
}

// saturationOf returns the one that has the same bits as v under a mask, or nil. Codecs, and package image/color,
// write it as "if x&^most == 0 { return x >> shift }; return ^(x >> 31)".
func saturationOf(v *ir.Value, mask int64) *saturation {
	if v.Op() != ir.Select || !v.Type.IsInt() {
		return nil
	}
	c, inside, outside := v.Arg(0), v.Arg(1), v.Arg(2)
	if c.Op() == ir.Ne {
		inside, outside = outside, inside
	}
	if c.Op() != ir.Eq && c.Op() != ir.Ne || !c.Arg(1).Is(0) || c.Arg(0).Op() != ir.And || !c.Arg(0).Arg(1).IsConst {
		return nil
	}
	s := &saturation{x: c.Arg(0).Arg(0), most: ^c.Arg(0).Arg(1).Bits}
	if op := inside.Op(); inside != s.x && (op == ir.ShrS || op == ir.ShrU) && inside.Arg(1).IsConst && inside.Def.CountFits() {
		inside, s.shift = inside.Arg(0), inside.Arg(1).Bits
	}
	if inside != s.x || s.most < 0 || bits.OnesCount64(uint64(s.most)+1) != 1 || mask&^(s.most>>s.shift) != 0 || !isNotSignOf(outside, s.x) {
		return nil
	}
	return s
}

// isNotSignOf reports whether v is all ones where x is natural, and else zero.
func isNotSignOf(v, x *ir.Value) bool {
	not := func(v *ir.Value) bool { return v.Op() == ir.Xor && v.Arg(1).Is(-1) }
	sign := func(v *ir.Value) bool { return v.Op() == ir.ShrS && v.Arg(1).Is(v.Type.Bits()-1) }
	return (not(v) && sign(v.Arg(0)) || sign(v) && not(v.Arg(0))) && v.Arg(0).Arg(0) == x
}
