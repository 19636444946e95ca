package simd

import (
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/emit"
	"github.com/throng/throng/internal/ir"
)

// Arithmetic on bytes mostly fits 16 bits, and then a register holds the threads of two vectors.
// Such short values start at loads, and last until something needs them at full width.

var unsigned16, signed16 = analysis.Interval{Hi: math.MaxUint16}, analysis.Stored(ir.I32, ir.S16)

// onHalves returns the operation on 16 bits that gives the low bits of an instruction's result, if any does.
func onHalves(in *ir.Instr, ranges *analysis.Ranges) ir.Op {
	a, b := ranges.Operands(in)
	switch op, c := in.Op, in.Args[1]; {
	case takesConstant(op) && (!c.IsConst || c.Bits <= 0 || isShift(op) && c.Bits > 15):
	case op <= ir.Mul, op >= ir.And && op <= ir.Shl:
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

// halves spells an operation on the 16-bit halves of two vectors. y is not used if c is.
func halves(op ir.Op, x, y string, c *ir.Value) string {
	lanes := "vu16"
	if op == ir.ShrS || op == ir.DivS || op.IsCompare() {
		lanes = "vi16"
	}
	switch {
	case op >= ir.MinS && op <= ir.MaxU:
		return fmt.Sprintf("%s_halves(%s, %s)", op, x, y)
	case takesConstant(op):
		return fmt.Sprintf("((vi32)((%s)%s %s %d))", lanes, x, emit.Operators[op], c.Bits)
	}
	return fmt.Sprintf("((vi32)((%s)%s %s (%[1]s)%[4]s))", lanes, x, emit.Operators[op], y)
}

// shortOp returns the operation that does an instruction's work on short values, if any does.
func (w *writer) shortOp(in *ir.Instr) ir.Op {
	if len(in.Results) != 1 || !w.Of(in.Result()).Varying {
		return ir.Invalid
	}
	v, op := in.Result(), in.Op
	switch a, b := w.ranges.Operands(in); {
	case v.Type == ir.Bool && (op == ir.Not || op >= ir.And && op <= ir.Xor):
		return op
	case op >= ir.Eq && op <= ir.LeS && in.Args[0].Type == ir.I32 && a.Union(b).In(signed16):
		return op
	case v.Type != ir.I32 || w.highUsed[v] && !w.ranges.Of(v).In(unsigned16) && !w.ranges.Of(v).In(signed16):
	case op == ir.Select:
		return op
	case op >= ir.Add && op <= ir.MaxU:
		return onHalves(in, w.ranges)
	}
	return ir.Invalid
}

// findShortUses returns the values that something could use in short form.
func (w *writer) findShortUses() map[*ir.Value]bool {
	uses := map[*ir.Value]bool{}
	for in := range ir.All(w.f.Body) {
		if w.vectors%2 == 0 && w.shortOp(in) != ir.Invalid {
			for _, a := range in.Args {
				uses[a] = true
			}
		}
	}
	return uses
}

func (w *writer) declareShort(result *ir.Value, part func(k int) string) {
	v := w.newVariable(result.Name, result.Type, w.Of(result))
	v.long, v.short, v.signed = false, true, v.t == ir.Bool || !w.ranges.Of(result).In(unsigned16)
	w.variables[result] = v
	for k := range w.vectors / 2 {
		w.vectorLine(2*k, "vi32 %s = %s;", v.part(k), part(k))
	}
}

// shortPart returns part k of a variable that is short or uniform.
func shortPart(v variable, k int) string {
	switch {
	case v.short:
		return v.part(k)
	case v.t == ir.Bool:
		return fmt.Sprintf("splat_i32(-(i32)%s)", v.name)
	}
	return fmt.Sprintf("splat_short(%s)", v.name)
}

// widened returns vector k of a short variable, in 32-bit lanes.
func (v variable) widened(k int) string {
	helper := "zext_short"
	if v.signed {
		helper = "sext_short"
	}
	return fmt.Sprintf("%s(half(%s, %d))", helper, v.part(k/2), k%2)
}

// computeShort computes a short value from short operands, and reports whether it could.
func (w *writer) computeShort(in *ir.Instr, args []variable) bool {
	op := w.shortOp(in)
	if op == ir.Invalid || slices.ContainsFunc(args, func(a variable) bool { return !a.short && !a.shape.Uniform() }) {
		return false
	}
	w.declareShort(in.Result(), func(k int) string {
		x, y := shortPart(args[0], k), shortPart(args[len(args)-1], k)
		switch op {
		case ir.Not:
			return "~" + x
		case ir.Select:
			return fmt.Sprintf("blend_short(%s, %s, %s)", x, shortPart(args[1], k), y)
		}
		return halves(op, x, y, in.Args[1])
	})
	return true
}

// isShortAccess reports whether all threads are here, and an access is to neighbouring narrow elements.
func (w *writer) isShortAccess(a access) bool {
	return a.index == nil && a.stride == a.size && a.Narrow != ir.Whole && w.mask == nil
}

func (w *writer) loadShort(a access) {
	w.declareShort(a.Result(), func(k int) string { return fmt.Sprintf("load_short_%s(%s)", a.kind, w.partAddress(a, 2*k)) })
}

func (w *writer) storeShort(a access) {
	for k := range w.vectors / 2 {
		w.printf("store_short_%d(%s, %s);", 8*a.size, w.partAddress(a, 2*k), w.get(a.Args[1]).part(k))
	}
}
