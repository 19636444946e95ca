package combine

import (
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
	f       *analysis.Func
	wanted  map[*ir.Value]bool      // something could use it in 16 bits
	carried map[*ir.Value]bool      // a block's result or a loop's parameter that is to have 16 bits
	short   map[*ir.Value]*ir.Value // its copy as an i16, or a bool that is made from such
}

// demote gives those values the type i16.
func demote(f *analysis.Func) *ir.Func {
	d := &demoter{f, map[*ir.Value]bool{}, map[*ir.Value]bool{}, map[*ir.Value]*ir.Value{}}
	packed := false
	for in := range ir.All(f.Body) {
		packed = packed || in.Op == ir.Load && d.isPacked(in)
	}
	if !packed {
		return f.Func
	}
	d.findCarried()
	for v := range d.carried {
		for _, source := range f.Sources()[v] {
			d.wanted[source] = true
		}
	}
	for in := range ir.All(f.Body) {
		operands := d.operandsOf(in)
		if in.Op == ir.Reduce && len(in.Args) == 2 || in.Op.IsWrite() && d.isPacked(in) {
			operands = in.Args
		}
		for _, a := range operands {
			d.wanted[a] = true
		}
	}
	return opt.Sweep(ir.Replace(f.Func, d.replace))
}

// operandsOf returns the values from whose low 16 bits an instruction's result can be made, or nil.
func (d *demoter) operandsOf(in *ir.Instr) []*ir.Value {
	if d.isHighHalf(in) {
		return in.Args[0].Def.Args
	} else if d.shortOp(in) != ir.Invalid {
		return in.Args
	}
	return nil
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
	case op.Is(ir.IntCompare) && in.Args[0].Type == ir.I32 && a.Union(b).In(analysis.Interval{Hi: signed16.Hi}):
		return op.WithSign()
	case op.Is(ir.IntCompare) && in.Args[0].Type == ir.I32 && a.Union(b).In(unsigned16):
		return op.WithoutSign()
	case !d.isShort(v):
	case op == ir.Select:
		return op
	case op.Is(ir.IntBinary):
		return onHalves(in, ranges)
	}
	return ir.Invalid
}

// isShort reports whether the low 16 bits of a varying value tell all that is needed of it.
func (d *demoter) isShort(v *ir.Value) bool {
	r := d.f.Ranges().Of(v)
	return v.Type == ir.I32 && d.f.Uniformity().Of(v).Varying && (!d.f.Liveness().HighUsed(v) || r.In(unsigned16) || r.In(signed16))
}

// maxNarrowStride is the most bytes from thread to thread at which an access is worth making in narrow lanes.
const maxNarrowStride = 4

// isPacked reports whether an access is to narrow elements that are near each other, and under a mask side by side.
func (d *demoter) isPacked(in *ir.Instr) bool {
	shapes := d.f.Uniformity()
	stride := shapes.Of(in.Args[0]).Stride
	switch {
	case in.Root.Space == ir.Private, in.Narrow == ir.Whole && (in.Op != ir.Store || in.AccessType() != ir.Bool):
		return false
	case shapes.Masked[in]:
		return stride == in.AccessSize()
	}
	return stride != 0 && max(stride, -stride) <= maxNarrowStride || in.Op == ir.Load && shapes.IsPeriodic(in.Args[0])
}

// shortened returns a value's low 16 bits, if it has a copy in those or is uniform, or else nil.
func (d *demoter) shortened(r *ir.Rewriter, v *ir.Value) *ir.Value {
	switch {
	case d.short[v] != nil:
		return d.short[v]
	case !d.f.Uniformity().Of(v).Uniform():
		return nil
	case v.Type == ir.Bool:
		return r.Get(v)
	}
	return r.Convert(ir.Wrap, ir.I16, r.Get(v))
}

// all returns nil unless each of some values can be shortened.
func (d *demoter) all(r *ir.Rewriter, values []*ir.Value) (short []*ir.Value) {
	for _, v := range values {
		if short = append(short, d.shortened(r, v)); short[len(short)-1] == nil {
			return nil
		}
	}
	return short
}

func (d *demoter) replace(r *ir.Rewriter, in *ir.Instr) bool {
	attrs := in.Attrs
	if attrs.Narrow.Size(ir.I32) == 2 {
		attrs.Narrow = ir.Whole
	}
	var short *ir.Value
	switch op := d.shortOp(in); {
	case d.carry(r, in):
		return true
	case in.Op.IsWrite() && d.isPacked(in):
		return d.store(r, in, attrs)
	case in.Op == ir.Load && d.wanted[in.Result()] && d.isPacked(in):
		short = r.Value(ir.Load, ir.I16, attrs, r.Get(in.Args[0]))
	case d.isHighHalf(in):
		short = d.highHalf(r, in)
	case op != ir.Invalid && d.all(r, in.Args) != nil:
		short = r.Op(op, d.all(r, in.Args)...)
	}
	if short != nil {
		d.define(r, in.Result(), short)
	}
	return short != nil
}

func (d *demoter) store(r *ir.Rewriter, in *ir.Instr, attrs ir.Attrs) bool {
	values := d.all(r, in.Args[1:])
	if values == nil {
		return false
	} else if values[0].Type == ir.Bool {
		values[0], attrs.Narrow = r.Resize(ir.I16, values[0]), ir.U8
	}
	r.Emit(in.Op, nil, attrs, append([]*ir.Value{r.Get(in.Args[0])}, values...)...)
	return true
}

// isHighHalf reports whether an instruction shifts down what needs 32 bits, but is made of what needs 16: a
// product, as in fixed-point arithmetic, or the left shift with which a narrow integer extends its sign.
func (d *demoter) isHighHalf(in *ir.Instr) bool {
	if in.Op != ir.ShrS && in.Op != ir.ShrU || !in.Args[1].IsConst || !in.CountFits() || !d.isShort(in.Result()) {
		return false
	}
	switch x := in.Args[0]; x.Op() {
	case ir.Shl:
		return x.Arg(1).IsConst && x.Def.CountFits() && min(x.Arg(1).Bits, in.Args[1].Bits) >= 16
	case ir.Mul:
		a, b := d.f.Ranges().Operands(x.Def)
		return d.shortOp(in) == ir.Invalid && in.Args[1].Bits > 0 && (a.Union(b).In(signed16) || a.Union(b).In(unsigned16))
	}
	return false
}

// highHalf returns nil if those values are not to be had.
func (d *demoter) highHalf(r *ir.Rewriter, in *ir.Instr) *ir.Value {
	x, count := in.Args[0], in.Args[1].Bits
	args := d.all(r, x.Def.Args)
	if args == nil {
		return nil
	} else if x.Op() == ir.Shl {
		return r.OpConst(in.Op, r.OpConst(ir.Shl, args[0], x.Arg(1).Bits-16), count-16)
	}
	multiply := ir.MulHighU
	if a, b := d.f.Ranges().Operands(x.Def); a.Union(b).In(signed16) {
		multiply = ir.MulHighS
	}
	high := r.Op(multiply, args...)
	if count >= 16 {
		return r.OpConst(in.Op, high, count-16)
	}
	return r.Op(ir.Or, r.OpConst(ir.Shl, high, 16-count), r.OpConst(ir.ShrU, r.Op(ir.Mul, args...), count))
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
