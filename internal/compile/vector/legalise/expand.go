package legalise

// Spelling out the arithmetic that a target lacks, in vectors of any length.

import (
	"slices"

	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

type expander struct {
	*ir.Builder
	isa target.ISA
}

func expand(f *ir.Func, t target.Target) *ir.Func {
	picks := func(in *ir.Instr) bool {
		return in.Op.Is(ir.Lanewise) && (!t.Has(in.Op, in.Args[0].Type, in.Result().Type) || mayRewrite(in)) || convertsApart(t.ISA, in)
	}
	return ir.ReplaceSome(f, picks, func(r *ir.Rewriter, in *ir.Instr) bool {
		if in.Op.IsAccess() {
			narrowAccess(r, in)
		} else {
			r.Set(in.Result(), expander{r.Builder, t.ISA}.apply(in.Op, in.Result().Type, r.GetAll(in.Args)...))
		}
		return true
	})
}

// mayRewrite picks all that rewrite has a case for.
func mayRewrite(in *ir.Instr) bool {
	switch op := in.Op; {
	case op.Is(ir.Division):
		return in.Args[1].IsConst
	case !in.Result().Type.IsVector():
		return false
	case op.Is(ir.Shift):
		return !in.CountFits()
	case op == ir.Mul:
		return in.Args[1].IsConst
	case op == ir.Select:
		return in.Args[0].Type == ir.Bool || in.Result().Type.IsBool()
	}
	return in.Op.IsCompare() && in.Args[0].Type.IsBool()
}

// apply builds an operation from those that the target has.
func (e expander) apply(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	if op.Is(ir.Commutative) && args[0].IsConst {
		args = []*ir.Value{args[1], args[0]}
	}
	if bits, ok := ir.Eval(op, t, args); ok {
		return e.Const(t, bits)
	}
	x, y := args[0], args[len(args)-1]
	v := e.rewrite(op, t, args)
	switch {
	case v != nil:
	case e.isa.Has(op, x.Type, t):
		v = e.Value(op, t, ir.Attrs{}, args...)
	case op.Is(ir.Conversion):
		v = e.conversion(op, t, x)
	case op.Is(ir.FloatArith):
		v = e.float(op, x, y)
	case op.Is(ir.Division):
		v = e.divide(op, x, y)
	default:
		v = e.integer(op, x, y)
	}
	if v == nil {
		return e.laneByLane(op, t, args...)
	}
	return v
}

// do is apply where the type follows from the operands.
func (e expander) do(op ir.Op, args ...*ir.Value) *ir.Value {
	t := args[len(args)-1].Type
	if op.IsCompare() {
		t = t.With(ir.Bool)
	}
	return e.apply(op, t, args...)
}

// with is do with a constant.
func (e expander) with(op ir.Op, x *ir.Value, c int64) *ir.Value {
	return e.do(op, x, e.Const(x.Type, c))
}

// rewrite returns the form that every target is given an operation in, or nil if it has that.
func (e expander) rewrite(op ir.Op, t ir.Type, args []*ir.Value) *ir.Value {
	switch x, y := args[0], args[len(args)-1]; {
	case op.Is(ir.Division) && y.IsConst:
		return e.divideByConstant(op, x, y.Bits)
	case !t.IsVector():
	case op == ir.Mul && y.IsConst:
		return e.multiplyByConstant(x, y)
	case op.Is(ir.Shift) && !(&ir.Instr{Args: args}).CountFits():
		// Loops can then leave it out.
		if y.Op() == ir.Splat {
			return e.do(op, x, e.Splat(e.OpConst(ir.And, y.Arg(0), t.Bits()-1), t.Lanes()))
		}
		return e.do(op, x, e.with(ir.And, y, t.Bits()-1))
	case op == ir.Select && x.Type == ir.Bool:
		return e.do(op, e.Splat(x, t.Lanes()), args[1], y)
	case op == ir.Select && t.IsBool():
		return e.Op(ir.Or, e.Op(ir.And, x, args[1]), e.Op(ir.And, e.Op(ir.Not, x), y))
	case op == ir.Ne && x.Type.IsBool():
		return e.Op(ir.Xor, x, y)
	case op == ir.Eq && x.Type.IsBool():
		return e.Op(ir.Not, e.Op(ir.Xor, x, y))
	}
	return nil
}

// laneByLane applies an operation to scalars, in a loop.
func (e expander) laneByLane(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	results, arrays := e.Value(ir.Alloc, ir.Ptr, ir.Attrs{Imm: t.Size(), Sym: op.String()}), slices.Clone(args)
	for i, a := range args {
		arrays[i] = e.Spill(a)
	}
	e.Count(int64(t.Lanes()), 1, func(j *ir.Value) {
		var lane []*ir.Value
		for _, array := range arrays {
			lane = append(lane, e.Extract(array, j))
		}
		e.Store(ir.Whole, e.Index(results, j, t.Elem().Size()), e.apply(op, t.Elem(), lane...))
	})
	return e.Load(t, ir.Whole, results)
}

// unless returns what usual gives, but goes lane by lane if a lane of rare is true.
func (e expander) unless(rare *ir.Value, usual func() *ir.Value, op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	return e.Choose(e.Op(ir.Unlikely, e.Any(rare)), []ir.Type{t},
		func() []*ir.Value { return []*ir.Value{e.laneByLane(op, t, args...)} },
		func() []*ir.Value { return []*ir.Value{usual()} })[0]
}
