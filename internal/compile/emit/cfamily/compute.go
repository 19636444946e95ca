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
	case ir.ThreadID, ir.GridSize, ir.LocalID, ir.GroupID:
		return w.position(in)
	case ir.Call:
		return call(in.Sym)
	case ir.Vote:
		return call("any_in_group")
	case ir.Shuffle:
		args = append(args, w.warpMembers())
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
	w.veil(in, args)
	op := w.cheapest(in)
	if symbol := emit.Operators[op]; symbol != "" && w.isPlain(in, op) {
		if op == ir.Shl {
			return fmt.Sprintf("%s * %d", args[0], 1<<in.Args[1].Bits)
		}
		return fmt.Sprintf("%s %s %s", args[0], symbol, args[1])
	}
	if op.IsCompare() {
		t = in.Args[0].Type
	}
	return call(fmt.Sprintf("%s_%s", op, t))
}

// cheapest returns the operation, without its sign if that cannot matter and costs.
func (w *writer) cheapest(in *ir.Instr) ir.Op {
	if a, b := w.ranges.Operands(in); (in.Op == ir.DivS || in.Op == ir.RemS) && a.Lo >= 0 && b.Lo >= 0 {
		return in.Op + ir.DivU - ir.DivS
	}
	return in.Op
}

// isPlain reports whether C's operator does what op does. Signed arithmetic
// tells the compiler that nothing overflows, so that it can simplify indices.
func (w *writer) isPlain(in *ir.Instr, op ir.Op) bool {
	switch op {
	case ir.Add, ir.Sub, ir.Mul:
		return w.ranges.NeverWraps(in)
	case ir.Shl:
		return in.Args[1].IsConst && in.Args[1].Unsigned() < 31 && w.ranges.NeverWraps(in)
	case ir.DivS, ir.DivU, ir.RemS, ir.RemU, ir.ShrS, ir.ShrU, ir.LtU, ir.LeU:
		return false
	}
	return true
}

// warpMembers is the mask of the threads that the caller's warp has.
func (w *writer) warpMembers() string {
	g, threads := w.facts.Group, w.facts.GroupThreads()
	if threads%warpSize == 0 {
		return "~0u"
	}
	return fmt.Sprintf("(local_z * %d + local_y) * %d + local_x + %d < %d ? ~0u : %#xu", g[1], g[0], threads%warpSize, threads, 1<<(threads%warpSize)-1)
}
