package combine

// Bytes that have been loaded as a word are often put together again: to copy a pixel or swap its
// channels, or by binary.LittleEndian. Those that move by the same distance can move together.

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// A bitfield is a value without sign, shifted left or else right, under a mask.
type bitfield struct {
	of    *ir.Value
	shift int64
	mask  uint64
}

func onesOf(t ir.Type) uint64 { return math.MaxUint64 >> (64 - t.Bits()) }

func (b bitfield) shifted(by int64, t ir.Type) bitfield {
	if b.shift += by; by < 0 {
		b.mask >>= -by
	} else {
		b.mask = b.mask << by & onesOf(t)
	}
	return b
}

func bitfieldOf(v *ir.Value, depth int) bitfield {
	const maxDepth = 6
	switch op := v.Op(); {
	case depth == maxDepth:
	case op == ir.And && v.Arg(1).IsConst:
		b := bitfieldOf(v.Arg(0), depth+1)
		b.mask &= v.Arg(1).Unsigned()
		return b
	case op == ir.Shl && v.Arg(1).IsConst && v.Def.CountFits():
		return bitfieldOf(v.Arg(0), depth+1).shifted(v.Arg(1).Bits, v.Type)
	case op == ir.ShrU && v.Arg(1).IsConst && v.Def.CountFits():
		return bitfieldOf(v.Arg(0), depth+1).shifted(-v.Arg(1).Bits, v.Type)
	case op == ir.ZExt, op == ir.SExt:
		if b := bitfieldOf(v.Arg(0), depth+1); op == ir.ZExt || b.mask <= onesOf(v.Arg(0).Type)>>1 {
			return b
		}
	}
	return bitfield{v, 0, onesOf(v.Type)}
}

func (b bitfield) build(r *ir.Rewriter, t ir.Type) *ir.Value {
	v := r.Get(b.of)
	if b.mask == 0 {
		return r.Const(t, 0)
	} else if v.Type != t {
		v = r.Convert(ir.ZExt, t, v)
	}
	v = r.OpConst(ir.Shl, r.OpConst(ir.ShrU, v, max(-b.shift, 0)), max(b.shift, 0))
	if (bitfield{mask: onesOf(b.of.Type)}).shifted(b.shift, t).mask == b.mask {
		return v
	}
	return r.OpConst(ir.And, v, int64(b.mask))
}

// bitfieldsOf takes an Or apart, and reports whether some of the parts have been joined.
func bitfieldsOf(or *ir.Value) (fields []bitfield, joined bool) {
	const most = 16
	for work, i := []*ir.Value{or}, 0; i < len(work); i++ {
		if work[i].Op() == ir.Or && len(work) < most {
			work = append(work, work[i].Def.Args...)
			continue
		}
		b := bitfieldOf(work[i], 0)
		if k := slices.IndexFunc(fields, func(other bitfield) bool { return other.of == b.of && other.shift == b.shift }); k >= 0 {
			fields[k].mask, joined = fields[k].mask|b.mask, true
		} else {
			fields = append(fields, b)
		}
	}
	return fields, joined
}

// joinBitfields rewrites the Ors that have some to join. Those that were only parts of others are then unused.
func joinBitfields(f *analysis.Func) *ir.Func {
	picks := func(in *ir.Instr) bool {
		if in.Op != ir.Or || !in.Result().Type.IsInt() {
			return false
		}
		_, joined := bitfieldsOf(in.Result())
		return joined
	}
	return opt.Sweep(ir.ReplaceSome(f.Func, picks, func(r *ir.Rewriter, in *ir.Instr) bool {
		fields, _ := bitfieldsOf(in.Result())
		all := r.Const(in.Result().Type, 0)
		for _, b := range slices.Backward(fields) {
			all = r.Op(ir.Or, all, b.build(r, all.Type))
		}
		r.Set(in.Result(), all)
		return true
	}))
}
