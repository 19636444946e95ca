package combine

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// Arithmetic on bytes mostly fits 16 bits, and then a register holds the threads of two vectors.
// Such values start at loads, and last until something needs them at full width.

var unsigned16, signed16 = analysis.Interval{Hi: math.MaxUint16}, analysis.Stored(ir.I32, ir.S16)

// onHalves returns the operation on 16 bits that gives the low bits of an instruction's result, if any does.
func onHalves(in *ir.Instr, ranges *analysis.Ranges) ir.Op {
	a, b := ranges.Operands(in)
	switch op, c := in.Op, in.Args[1]; {
	case takesConstant(op) && (!c.IsConst || c.Bits <= 0 || op.Is(ir.Shift) && c.Bits > 15):
	case op.Is(ir.LowBits), op == ir.Shl:
		return op
	case a.Union(b).In(unsigned16):
		return map[ir.Op]ir.Op{
			ir.DivS: ir.DivU, ir.DivU: ir.DivU, ir.ShrS: ir.ShrU, ir.ShrU: ir.ShrU, ir.MinS: ir.MinU, ir.MinU: ir.MinU, ir.MaxS: ir.MaxU, ir.MaxU: ir.MaxU,
		}[op]
	case a.Union(b).In(signed16) && slices.Contains([]ir.Op{ir.DivS, ir.ShrS, ir.MinS, ir.MaxS}, op):
		return op
	}
	return ir.Invalid
}

type demoter struct {
	f      *analysis.Func
	wanted map[*ir.Value]bool      // something could use it in 16 bits
	short  map[*ir.Value]*ir.Value // its copy as an i16, or a bool that is made from such
}

// demote gives those values the type i16.
func demote(f *analysis.Func) *ir.Func {
	d := &demoter{f, map[*ir.Value]bool{}, map[*ir.Value]*ir.Value{}}
	packed := false
	for in := range ir.All(f.Body) {
		packed = packed || in.Op == ir.Load && d.isPacked(in)
	}
	if !packed {
		return f.Func
	}
	for in := range ir.All(f.Body) {
		if d.shortOp(in) != ir.Invalid || in.Op == ir.Reduce && len(in.Args) == 2 {
			for _, a := range in.Args {
				d.wanted[a] = true
			}
		}
	}
	return opt.Sweep(ir.Replace(f.Func, d.replace))
}

// shortOp returns the operation that does an instruction's work in 16 bits, if any does.
func (d *demoter) shortOp(in *ir.Instr) ir.Op {
	if !in.Op.Is(ir.Lanewise) || !d.f.Uniformity().Of(in.Result()).Varying {
		return ir.Invalid
	}
	v, op, ranges := in.Result(), in.Op, d.f.Ranges()
	switch a, b := ranges.Operands(in); {
	case v.Type == ir.Bool && (op == ir.Not || op.Is(ir.LowBits)):
		return op
	case op.Is(ir.IntCompare) && !op.Is(ir.Unsigned) && in.Args[0].Type == ir.I32 && a.Union(b).In(signed16):
		return op
	case v.Type != ir.I32 || d.f.Liveness().HighUsed(v) && !ranges.Of(v).In(unsigned16) && !ranges.Of(v).In(signed16):
	case op == ir.Select:
		return op
	case op.Is(ir.IntBinary):
		return onHalves(in, ranges)
	}
	return ir.Invalid
}

// isPacked reports whether all threads make an access, to narrow elements that are near each other.
func (d *demoter) isPacked(in *ir.Instr) bool {
	const maxStride = 4
	shapes := d.f.Uniformity()
	stride := shapes.Of(in.Args[0]).Stride
	near := stride != 0 && max(stride, -stride) <= maxStride || in.Op == ir.Load && shapes.IsPeriodic(in.Args[0])
	return in.Narrow != ir.Whole && !shapes.Masked[in] && in.Root.Space != ir.Private && near
}

func (d *demoter) replace(r *ir.Rewriter, in *ir.Instr) bool {
	attrs := in.Attrs
	if attrs.Narrow.Size(ir.I32) == 2 {
		attrs.Narrow = ir.Whole
	}
	switch op := d.shortOp(in); {
	case in.Op == ir.Store && d.short[in.Args[1]] != nil && d.isPacked(in):
		r.Emit(ir.Store, nil, attrs, r.Get(in.Args[0]), d.short[in.Args[1]])
	case in.Op == ir.Load && d.wanted[in.Result()] && d.isPacked(in):
		d.define(r, in.Result(), r.Value(ir.Load, ir.I16, attrs, r.Get(in.Args[0])))
	case op == ir.Invalid || slices.ContainsFunc(in.Args, func(a *ir.Value) bool { return d.short[a] == nil && !d.f.Uniformity().Of(a).Uniform() }):
		return false
	default:
		args := r.GetAll(in.Args)
		for i, a := range in.Args {
			if a.Type != ir.Bool {
				args[i] = cmp.Or(d.short[a], r.Convert(ir.Wrap, ir.I16, args[i]))
			}
		}
		d.define(r, in.Result(), r.Op(op, args...))
	}
	return true
}

func (d *demoter) define(r *ir.Rewriter, old, short *ir.Value) {
	switch d.short[old] = short; {
	case old.Type == ir.Bool:
		r.Set(old, short)
	case d.f.Ranges().Of(old).In(unsigned16):
		r.Set(old, r.Convert(ir.ZExt, ir.I32, short))
	default:
		r.Set(old, r.Convert(ir.SExt, ir.I32, short))
	}
}
