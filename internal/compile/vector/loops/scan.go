package loops

// Loops that only compare bytes, to find one or to count them, as text is searched. They need no lane of 32 bits
// for each iteration: a comparison of whole registers gives a bit for each byte, and the rest is done on those.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// ScanLanes is how many iterations of a scan run together.
const ScanLanes = 64

// IsScan reports whether that is so of a body's code for each gang, whose reductions must be counts.
func IsScan(f *analysis.Func, body []*ir.Instr, reductions []Reduction) bool {
	shapes, bytes, bits := f.Uniformity(), map[*ir.Value]bool{}, map[*ir.Value]bool{}
	isByte := func(v *ir.Value) bool {
		return bytes[v] || v.Type.IsInt() && shapes.Of(v).Uniform() && f.Ranges().Of(v).In(analysis.Stored(ir.I32, ir.U8))
	}
	isBit := func(v *ir.Value) bool { return bits[v] || v.Type == ir.Bool && shapes.Of(v).Uniform() }
	all := func(values []*ir.Value, are func(*ir.Value) bool) bool {
		return !slices.ContainsFunc(values, func(v *ir.Value) bool { return !are(v) })
	}
	tested := false // by a guard that may be what makes a load safe
	for _, in := range body {
		switch op := in.Op; {
		case op == ir.Return, op == ir.Poll, op == ir.Assume, in.Pure() && !shapes.Of(in.Result()).Varying:
		case op == ir.Load && !tested && shapes.Of(in.Args[0]).Uniform():
		case op == ir.Load && !tested && in.Narrow == ir.U8 && shapes.Of(in.Args[0]).Stride == 1:
			bytes[in.Result()] = true
		case (op == ir.And || op == ir.Or || op == ir.Xor || op == ir.SExt || op == ir.ZExt || op == ir.Wrap) && all(in.Args, isByte):
			bytes[in.Result()] = true
		case op.Is(ir.IntCompare) && all(in.Args, isByte), (op == ir.Not || op.Is(ir.LowBits)) && all(in.Args, isBit):
			bits[in.Result()] = true
		case op == ir.Guard && isBit(in.Args[0]):
			tested = tested || !bits[in.Args[0]]
		case op == ir.Reduce:
			if cond, _ := Counts(in); reductions[in.Imm].Op != ir.Add || cond == nil || !isBit(cond) {
				return false
			}
		case !in.Pure():
			return false
		}
	}
	return len(bytes) > 0
}

// Counts returns the condition, if a Reduce's term is 1 when that has some truth and otherwise 0.
func Counts(reduce *ir.Instr) (cond *ir.Value, truth bool) {
	term := reduce.Args[0]
	if term.Op() == ir.Wrap {
		term = term.Arg(0)
	}
	if term.Op() != ir.Select || len(reduce.Args) > 1 && !reduce.Args[1].Is(1) || !term.Arg(1).IsConst || !term.Arg(2).IsConst ||
		term.Arg(1).Bits|term.Arg(2).Bits != 1 || term.Arg(1).Bits == term.Arg(2).Bits {
		return nil, false
	}
	return term.Arg(0), term.Arg(1).Is(1)
}
