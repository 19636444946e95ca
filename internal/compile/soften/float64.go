package soften

// Replacing float64 with its bits, and its operations with calls.

import (
	"maps"
	"math"
	"slices"

	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/ir"
)

// Float64 returns f with an i64 of the same bits for each f64, and the
// functions that it then calls, sorted by name. Those work on integers and
// bools alone, call nothing, return only at their end, and have no positions.
// If f has no float64, it is returned itself.
func Float64(f *ir.Func) (kernel *ir.Func, library []*ir.Func) {
	if !slices.ContainsFunc(f.Params, isFloat64) && find(f, involvesFloat64) == nil {
		return f, nil
	}
	f = sweptCopy(f)
	involved := retype(f)
	called := map[string]bool{}
	kernel = ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if !involved[in] || moves(in) {
			return false
		}
		s, args := softener{r.Builder, called}, r.GetAll(in.Args)
		if in.Op == ir.AtomicUpdate {
			r.Set(in.Result(), s.update(in.Attrs, args[0], args[1]))
		} else {
			r.Set(in.Result(), s.compute(in.Op, in.Result().Type, args...))
		}
		return true
	})
	for _, name := range slices.Sorted(maps.Keys(called)) {
		library = append(library, load(name))
	}
	return kernel, library
}

// Uses returns the user's line that leads to the first operation for which
// Float64 needs a call, or nil if there is none.
func Uses(f *ir.Func) *ir.Pos {
	in := find(f, Emulates)
	if in == nil {
		return nil
	}
	return linker.UserLine(in)
}

// Emulates reports whether an instruction needs float64 arithmetic.
func Emulates(in *ir.Instr) bool { return involvesFloat64(in) && !moves(in) && !inLine(in.Op) }

func isFloat64(v *ir.Value) bool { return v.Type == ir.F64 }

func involvesFloat64(in *ir.Instr) bool {
	return slices.ContainsFunc(in.Args, isFloat64) || slices.ContainsFunc(in.Results, isFloat64) || updatesFloat64(in)
}

func updatesFloat64(in *ir.Instr) bool {
	return in.Op == ir.AtomicUpdate && in.Result().Type == ir.I64 && in.AtomicOp().Is(ir.FloatArith)
}

// moves reports whether in treats a float as it would an integer.
func moves(in *ir.Instr) bool {
	return in.Op == ir.Select || !in.Op.Is(ir.Lanewise) && in.Op != ir.AtomicUpdate
}

func inLine(op ir.Op) bool {
	return op == ir.Bitcast || op == ir.FNeg || op == ir.FAbs || op == ir.Copysign
}

// retype makes every f64 of f an i64, in place, and returns the instructions that involved one.
func retype(f *ir.Func) map[*ir.Instr]bool {
	involved := map[*ir.Instr]bool{}
	values := slices.Clone(f.Params)
	for in := range ir.All(f.Body) {
		if involvesFloat64(in) {
			involved[in] = true
			values = append(append(values, in.Args...), in.Results...)
		}
	}
	for _, v := range values {
		if isFloat64(v) {
			v.Type = ir.I64
		}
	}
	return involved
}

// A softener builds float64 operations on bits.
type softener struct {
	*ir.Builder
	called map[string]bool
}

// functions names the library's functions that are operations just as they stand.
var functions = map[ir.Op]string{
	ir.FAdd: "soft_add", ir.FMul: "soft_mul", ir.FDiv: "soft_div", ir.FMA: "soft_fma", ir.Sqrt: "soft_sqrt",
	ir.FMin: "soft_min", ir.FMax: "soft_max", ir.FEq: "soft_equal", ir.FLt: "soft_less", ir.FLe: "soft_lessequal",
	ir.Floor: "soft_floor", ir.Ceil: "soft_ceil", ir.Trunc: "soft_trunc", ir.Round: "soft_round", ir.RoundEven: "soft_roundeven",
}

// compute applies op, whose result has type t once softened.
func (s softener) compute(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	switch x := args[0]; op {
	case ir.Bitcast:
		return x
	case ir.FNeg:
		return s.OpConst(ir.Xor, x, math.MinInt64)
	case ir.FAbs:
		return s.OpConst(ir.And, x, math.MaxInt64)
	case ir.Copysign:
		return s.Op(ir.Or, s.compute(ir.FAbs, t, x), s.OpConst(ir.And, args[1], math.MinInt64))
	case ir.FSub:
		return s.compute(ir.FAdd, t, x, s.compute(ir.FNeg, t, args[1]))
	case ir.FNe:
		return s.Op(ir.Not, s.compute(ir.FEq, t, args...))
	case ir.SToF:
		return s.call(byWidth(x, "soft_fromint32", "soft_fromint64"), t, x)
	case ir.UToF:
		return s.call(byWidth(x, "soft_fromuint32", "soft_fromuint64"), t, x)
	case ir.FToS:
		// What does not fit gives what it does on other devices.
		n, fits := s.call("soft_toint", ir.I64, x), s.OpConst(ir.LtU, s.compute(ir.FAbs, ir.I64, x), s.Float(ir.F64, math.Ldexp(1, int(t.Bits())-1)).Bits)
		if t == ir.I32 {
			n = s.Convert(ir.Wrap, t, n)
		}
		return s.Op(ir.Select, fits, n, s.Const(t, -1<<(t.Bits()-1)))
	case ir.FToU:
		positive, fraction := s.OpConst(ir.LtU, x, s.Float(ir.F64, 0x1p64).Bits), s.OpConst(ir.LtS, x, s.Float(ir.F64, -1).Bits)
		return s.Op(ir.Select, s.Op(ir.Or, positive, fraction), s.call("soft_toint", t, x), s.Int(math.MinInt64))
	case ir.FExt:
		return s.call("soft_fromfloat32", t, s.Convert(ir.Bitcast, ir.I32, x))
	case ir.FRound:
		return s.Convert(ir.Bitcast, t, s.call("soft_tofloat32", ir.I32, x))
	}
	return s.call(functions[op], t, args...)
}

func byWidth(x *ir.Value, narrow, wide string) string {
	if x.Type == ir.I32 {
		return narrow
	}
	return wide
}

func (s softener) call(name string, t ir.Type, args ...*ir.Value) *ir.Value {
	s.called[name] = true
	return s.Value(ir.Call, t, ir.Attrs{Sym: name}, args...)
}

// update is an AtomicUpdate as a loop round a compare-and-swap.
func (s softener) update(attrs ir.Attrs, offset, operand *ir.Value) *ir.Value {
	op, place := ir.Op(attrs.Imm), ir.Attrs{Root: attrs.Root}
	first := s.Value(ir.AtomicLoad, ir.I64, place, offset)
	return s.Block([]ir.Type{ir.I64}, func(done *ir.Instr) {
		s.Loop([]*ir.Value{first}, func(params []*ir.Value) []*ir.Value {
			old := params[0]
			seen := s.Value(ir.AtomicCAS, ir.I64, place, offset, old, s.compute(op, ir.I64, old, operand))
			s.If(s.Op(ir.Eq, seen, old), func() { s.Br(done, old) })
			return []*ir.Value{seen}
		})
	})[0]
}
