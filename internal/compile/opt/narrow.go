package opt

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// Narrow does in 32 bits the 64-bit work that ranges show to fit. Go's int has
// 64 bits, and that halves the lanes of a vector and doubles a GPU's work.
// Only values that worth accepts are touched.
func Narrow(f *analysis.Func, worth func(*ir.Value) bool) *ir.Func {
	n := narrower{f.Ranges(), worth}
	return ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		switch {
		case in.Op == ir.Block:
			r.SetAll(in.Results, n.extendAll(r, in, r.Block(n.types(in), func(label *ir.Instr) {
				r.OnBr(in, func(results []*ir.Value) { r.Br(label, n.lowAll(r, in, results)...) })
				r.Region(in.Body)
			})))
		case in.Op == ir.Loop:
			r.Loop(n.lowAll(r, in, r.GetAll(in.Args)), func(params []*ir.Value) []*ir.Value {
				r.SetAll(in.Results, n.extendAll(r, in, params))
				return n.lowAll(r, in, r.Iteration(in))
			})
		case in.Op == ir.Load && n.ranges.IsShallow(in.Root):
			r.Set(in.Result(), r.Convert(ir.SExt, ir.I64, r.Value(ir.Load, ir.I32, in.Attrs, r.Get(in.Args[0]))))
		case in.Op == ir.Store && n.ranges.IsShallow(in.Root):
			r.Emit(ir.Store, nil, in.Attrs, r.Get(in.Args[0]), low(r.Builder, r.Get(in.Args[1]), 0))
		case in.Op.Is(ir.Lanewise) && worth(in.Result()):
			v := n.narrow(r, in)
			if v == nil {
				return false
			}
			r.Set(in.Result(), v)
		default:
			return false
		}
		return true
	})
}

type narrower struct {
	ranges *analysis.Ranges
	worth  func(*ir.Value) bool
}

func (n narrower) fits(v *ir.Value) bool {
	return v.Type == ir.I64 && n.worth(v) && n.ranges.Of(v).Fits32()
}

func (n narrower) types(in *ir.Instr) []ir.Type {
	types := ir.Types(in.Results)
	for i, v := range in.Results {
		if n.fits(v) {
			types[i] = ir.I32
		}
	}
	return types
}

func (n narrower) lowAll(r *ir.Rewriter, in *ir.Instr, values []*ir.Value) []*ir.Value {
	for i, v := range in.Results {
		if n.fits(v) {
			values[i] = low(r.Builder, values[i], 0)
		}
	}
	return values
}

func (n narrower) extendAll(r *ir.Rewriter, in *ir.Instr, values []*ir.Value) []*ir.Value {
	for i, v := range in.Results {
		if n.fits(v) {
			if values[i].Def != nil {
				values[i].Name = v.Name
			}
			values[i] = r.Convert(ir.SExt, ir.I64, values[i])
		}
	}
	return values
}

func (n narrower) narrow(r *ir.Rewriter, in *ir.Instr) *ir.Value {
	args := r.GetAll(in.Args)
	if args[len(args)-1].Type != ir.I64 {
		return nil
	}
	a, b := n.ranges.Operands(in)
	operandsFit := a.Fits32() && b.Fits32()
	inLow := func(op ir.Op) *ir.Value {
		for i, x := range args {
			if x.Type == ir.I64 {
				args[i] = low(r.Builder, x, 0)
			}
		}
		if op == ir.SToF {
			return r.Convert(op, in.Result().Type, args[0])
		}
		return r.Op(op, args...)
	}
	smallShift := b.In(analysis.Interval{Hi: 31})
	switch op := in.Op; {
	case op == ir.Wrap:
		return low(r.Builder, args[0], 0)
	case op.IsCompare() && operandsFit:
		// Sign extension keeps the unsigned order too.
		return inLow(op)
	case operandsFit && (op == ir.SToF || op == ir.UToF && a.Lo >= 0):
		return inLow(ir.SToF)
	case !n.fits(in.Result()):
	case keepsLowBits(op), op == ir.Shl && smallShift,
		operandsFit && (op == ir.DivS || op == ir.RemS || op.Is(ir.Extreme) || op == ir.ShrS && smallShift),
		operandsFit && a.Lo >= 0 && b.Lo >= 0 && (op == ir.DivU || op == ir.RemU || op == ir.ShrU && smallShift || op == ir.Popcount):
		return r.Convert(ir.SExt, ir.I64, inLow(op))
	}
	return nil
}

// keepsLowBits reports whether the low half of op's result depends on the low
// halves of its operands alone.
func keepsLowBits(op ir.Op) bool {
	return op.Is(ir.LowBits) || op == ir.Select
}

// low returns the low half of v, computed in 32 bits as far back as is cheap.
func low(b *ir.Builder, v *ir.Value, depth int) *ir.Value {
	const maxDepth = 4
	switch op := v.Op(); {
	case depth == maxDepth:
	case op == ir.Select:
		return b.Op(op, v.Arg(0), low(b, v.Arg(1), depth+1), low(b, v.Arg(2), depth+1))
	case keepsLowBits(op) && (narrowSource(v.Arg(0), depth) && narrowSource(v.Arg(1), depth)):
		return b.Op(op, low(b, v.Arg(0), depth+1), low(b, v.Arg(1), depth+1))
	}
	return b.Convert(ir.Wrap, ir.I32, v)
}

// narrowSource reports whether v's low half is to be had without wide arithmetic.
func narrowSource(v *ir.Value, depth int) bool {
	switch op := v.Op(); {
	case op == ir.Invalid, op == ir.SExt, op == ir.ZExt, op == ir.ThreadID, op == ir.Loop:
		return true
	case keepsLowBits(op) && op != ir.Select && depth < 4:
		return narrowSource(v.Arg(0), depth+1) && narrowSource(v.Arg(1), depth+1)
	}
	return false
}
