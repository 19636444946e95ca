package cfamily

// Operations on values. One that C lacks, or means otherwise, is a helper of
// the headers, named by the operation and its type.

import (
	"fmt"
	"strings"

	"github.com/throng/throng/internal/compile/emit"
	"github.com/throng/throng/internal/ir"
)

func (w *writer) expression(in *ir.Instr) string {
	if in.Op.IsAccess() {
		return w.access(in)
	}
	args, t := w.operands(in), in.Result().Type
	call := func(name string) string { return fmt.Sprintf("%s(%s)", name, strings.Join(args, ", ")) }
	switch in.Op {
	case ir.ThreadID, ir.LocalID, ir.GroupID:
		return fmt.Sprintf("(i64)%s_%c", strings.TrimSuffix(in.Op.String(), "id"), "xyz"[in.Imm])
	case ir.Call:
		return call(in.Sym)
	case ir.Vote:
		return call("any_in_group")
	case ir.Select:
		return fmt.Sprintf("%s ? %s : %s", args[0], args[1], args[2])
	case ir.Not:
		return "!" + args[0]
	case ir.FNeg:
		return "-" + args[0]
	case ir.SExt, ir.Wrap, ir.FExt, ir.FRound:
		return fmt.Sprintf("(%s)%s", t, args[0])
	case ir.ZExt:
		return "(i64)(u32)" + args[0]
	case ir.SToF, ir.UToF, ir.FToS, ir.FToU:
		return call(fmt.Sprintf("%s_%s_%s", in.Op, in.Args[0].Type, t))
	}
	if symbol := emit.Operators[in.Op]; symbol != "" && isPlain(in) {
		return fmt.Sprintf("%s %s %s", args[0], symbol, args[1])
	}
	if in.Op.IsCompare() {
		t = in.Args[0].Type
	}
	return call(fmt.Sprintf("%s_%s", in.Op, t))
}

// isPlain reports whether C's operator, on signed operands, does what an instruction does.
func isPlain(in *ir.Instr) bool {
	if in.Op == ir.Add || in.Op == ir.Sub || in.Op == ir.Mul {
		return in.NoWrap
	}
	return !in.Op.Is(ir.Division | ir.Shift | ir.Unsigned)
}
