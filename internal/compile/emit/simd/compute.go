package simd

import (
	"fmt"
	"math"
	"strings"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/emit"
	"github.com/throng/throng/internal/ir"
)

// Operations on values, as scalars or as vectors.

func (w *writer) compute(in *ir.Instr) {
	args := make([]variable, len(in.Args))
	for i, a := range in.Args {
		args[i] = w.get(a)
	}
	if w.computeShort(in, args) {
		return
	}
	v := w.result(in.Result())
	if !v.shape.Varying {
		w.declare(v, func(int) string { return w.scalar(in, args) })
		return
	}
	if v.t == ir.Bool {
		// Take the lanes that the operands already have.
		for _, a := range args {
			if !a.shape.Uniform() {
				v.long = a.long
			}
		}
		w.variables[in.Result()] = v
	}
	w.declare(v, func(k int) string { return w.vectorPart(in, v, args, k) })
}

// operator spells an operation with a C operator, if it has one. The prefix of
// its types is "v" for vectors.
func operator(in *ir.Instr, prefix string, x, y string) (string, bool) {
	symbol, ok := emit.Operators[in.Op]
	if !ok {
		return "", false
	}
	t := in.Args[0].Type
	signed, unsigned := prefix+t.String(), fmt.Sprintf("%su%d", prefix, t.Bits())
	switch in.Op {
	case ir.LtU, ir.LeU:
		return fmt.Sprintf("(%s)%s %s (%[1]s)%[4]s", unsigned, x, symbol, y), true
	case ir.DivS, ir.RemS:
		ok = in.Speculable() // a constant divisor, which is neither 0 nor -1
	case ir.DivU, ir.RemU:
		ok = in.Speculable()
		fallthrough
	case ir.Shl, ir.ShrU:
		if in.Args[1].IsConst {
			y = fmt.Sprintf("%du", in.Args[1].Unsigned())
		}
		return fmt.Sprintf("(%s)((%s)%s %s %s)", signed, unsigned, x, symbol, y), ok
	}
	return fmt.Sprintf("%s %s %s", x, symbol, y), ok
}

func isShift(op ir.Op) bool { return op >= ir.Shl && op <= ir.ShrU }

func (w *writer) scalar(in *ir.Instr, args []variable) string {
	names := make([]string, len(args))
	for i, a := range args {
		names[i] = a.name
	}
	t := in.Result().Type
	switch in.Op {
	case ir.ThreadID:
		return "xyz"[in.Imm : in.Imm+1]
	case ir.SpanStart:
		return "x"
	case ir.GroupID:
		return fmt.Sprintf("group[%d]", in.Imm)
	case ir.GridSize:
		return fmt.Sprintf("launch->size[%d]", in.Imm)
	case ir.Halves:
		return halves(ir.Op(in.Imm), "splat_i32("+names[0]+")", "splat_i32("+names[1]+")", in.Args[1]) + "[0]"
	case ir.Lane:
		return w.atLane(args[0], w.endLane(in.Imm))
	case ir.Select:
		return fmt.Sprintf("%s ? %s : %s", names[0], names[1], names[2])
	case ir.Not:
		return "!" + names[0]
	case ir.FNeg:
		return "-" + names[0]
	case ir.SExt, ir.Wrap, ir.SToF, ir.FExt, ir.FRound:
		return fmt.Sprintf("(%s)%s", t, names[0])
	case ir.ZExt, ir.UToF:
		return fmt.Sprintf("(%s)(u%d)%s", t, args[0].t.Bits(), names[0])
	case ir.FToS, ir.FToU:
		return fmt.Sprintf("%s_%s(%s)", in.Op, t, names[0])
	}
	if isShift(in.Op) && !in.Args[1].IsConst {
		names[1] = fmt.Sprintf("(%s & %d)", names[1], t.Bits()-1)
	}
	if text, ok := operator(in, "", names[0], names[len(names)-1]); ok {
		return text
	}
	return fmt.Sprintf("%s_%s(%s)", in.Op, t, strings.Join(names, ", "))
}

func (w *writer) vectorPart(in *ir.Instr, v variable, args []variable, k int) string {
	if x := in.Args[0]; in.Op == ir.Wrap && x.Op() == ir.ShrU && x.Arg(1).Is(32) {
		long := w.get(x.Arg(0))
		return fmt.Sprintf("wrap_high(%s, %s)", w.vector(long, true, 2*k), w.vector(long, true, 2*k+1))
	} else if in.Op >= ir.SExt && in.Op <= ir.FRound {
		return w.conversion(in.Op, v, args[0], k)
	}
	parts := make([]string, len(args))
	for i, a := range args {
		parts[i] = w.vector(a, v.long, k)
	}
	switch in.Op {
	case ir.Not:
		return "~" + parts[0]
	case ir.FNeg:
		return "-" + parts[0]
	case ir.Bitcast:
		return fmt.Sprintf("(v%s)%s", v.t, parts[0])
	case ir.Halves:
		return halves(ir.Op(in.Imm), parts[0], parts[1], in.Args[1])
	case ir.Select:
		return selection(in, v, args[0], parts)
	case ir.ShrU:
		if count := in.Args[1]; v.t == ir.I32 && count.IsConst && count.Bits%8 == 0 {
			return fmt.Sprintf("drop_bytes(%s, %d)", parts[0], count.Bits/8)
		}
	case ir.LtU, ir.LeU:
		// Few processors compare vectors without sign.
		if a, b := w.ranges.Operands(in); a.Lo >= 0 && b.Lo >= 0 {
			return fmt.Sprintf("(v%s)(%s %s %s)", v.laneType(), parts[0], emit.Operators[in.Op], parts[1])
		}
	case ir.Mul:
		if helper := w.shortProduct(in); helper != "" {
			return fmt.Sprintf("%s(%s, %s)", helper, parts[0], parts[1])
		}
	}
	switch {
	case !isShift(in.Op):
	case in.Args[1].IsConst:
		parts[1] = fmt.Sprint(in.Args[1].Bits)
	case args[1].shape.Uniform():
		parts[1] = fmt.Sprintf("(int)(%s & %d)", args[1].name, v.t.Bits()-1)
	default:
		parts[1] = fmt.Sprintf("(%s & %d)", parts[1], v.t.Bits()-1)
		if in.Op != ir.ShrS {
			parts[1] = fmt.Sprintf("(vu%d)%s", v.t.Bits(), parts[1])
		}
	}
	if text, ok := operator(in, "v", parts[0], parts[len(parts)-1]); ok && in.Op.IsCompare() {
		return fmt.Sprintf("(v%s)(%s)", v.laneType(), text)
	} else if ok {
		return text
	}
	return fmt.Sprintf("v%s_%s(%s)", in.Op, v.t, strings.Join(parts, ", "))
}

// shortProduct names a multiplication of half-width numbers that will do for in,
// if any. Those take half the time, or less.
func (w *writer) shortProduct(in *ir.Instr) string {
	a, b := w.ranges.Operands(in)
	switch c := in.Args[1]; {
	case c.IsConst && c.Bits&(c.Bits-1) == 0:
	case c.Type == ir.I64 && a.Union(b).In(analysis.Interval{Hi: math.MaxUint32}):
		return "mul_u32"
	case c.Type == ir.I64 && a.Union(b).Fits32():
		return "mul_i32"
	case c.Type == ir.I64:
	case !w.highUsed[in.Result()]:
		return "mul_low16"
	case a.Union(b).In(signed16) && (a.Lo >= 0 || b.Lo >= 0):
		return "mul_short"
	}
	return ""
}

func selection(in *ir.Instr, v, condition variable, parts []string) string {
	c, x, y := in.Args[0], in.Args[1], in.Args[2]
	masked := func(mask, part string) string {
		return fmt.Sprintf("(v%s)(%s & (v%s)%s)", v.laneType(), mask, v.laneType().Int(), part)
	}
	switch {
	case condition.shape.Uniform():
		return fmt.Sprintf("%s ? %s : %s", condition.name, parts[1], parts[2])
	case c.Op() == ir.FLt && c.Arg(0) == x && c.Arg(1) == y:
		return fmt.Sprintf("lesser_%s(%s, %s)", v.t, parts[1], parts[2])
	case c.Op() == ir.FLt && c.Arg(0) == y && c.Arg(1) == x:
		return fmt.Sprintf("greater_%s(%s, %s)", v.t, parts[1], parts[2])
	case y.Is(0):
		return masked(parts[0], parts[1])
	case x.Is(0):
		return masked("~"+parts[0], parts[2])
	}
	return fmt.Sprintf("blend_%s(%s)", v.laneType(), strings.Join(parts, ", "))
}

// conversion names a helper by the operation, and by its types if those are open.
func (w *writer) conversion(op ir.Op, to, from variable, k int) string {
	helper := op.String()
	if op >= ir.SToF && op <= ir.FToU {
		helper = fmt.Sprintf("%s_%s_%s", op, from.t, to.t)
	}
	switch {
	case from.long == to.long:
		return fmt.Sprintf("%s(%s)", helper, w.vector(from, from.long, k))
	case to.long:
		return fmt.Sprintf("%s(half((vi32)%s, %d))", helper, w.vector(from, false, k/2), k%2)
	}
	return fmt.Sprintf("%s(%s, %s)", helper, w.vector(from, true, 2*k), w.vector(from, true, 2*k+1))
}
