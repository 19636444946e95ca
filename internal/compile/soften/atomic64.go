package soften

// Doing without 64-bit atomics.

import (
	"fmt"

	"github.com/throng/throng/internal/compile/blame"
	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/ir"
)

// Atomic64 returns f with each 64-bit atomic add done in halves. Between the
// two the sum is wrong, so it refuses an add whose result is used, and every
// other 64-bit atomic. Run it before Float64, which hides that an atomic
// is a float's. If f has no 64-bit atomic, it is returned itself.
func Atomic64(f *ir.Func) (*ir.Func, error) {
	if find(f, isAtomic64) == nil {
		return f, nil
	}
	f = sweptCopy(f)
	uses := countUses(f.Body)
	if in := find(f, func(in *ir.Instr) bool { return isAtomic64(in) && (in.Op != ir.AtomicAdd || uses[in.Result()] > 0) }); in != nil {
		return nil, refusal(in)
	}
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if isAtomic64(in) {
			addInHalves(r.Builder, in.Attrs, r.Get(in.Args[0]), r.Get(in.Args[1]))
		}
		return isAtomic64(in)
	}), nil
}

func isAtomic64(in *ir.Instr) bool { return in.Op.IsAtomic() && in.Result().Type == ir.I64 }

// addInHalves is right in any order of threads, since each time that the low
// half wraps, just one of them sees it.
func addInHalves(b *ir.Builder, place ir.Attrs, offset, n *ir.Value) {
	low, high := b.Convert(ir.Wrap, ir.I32, n), b.Convert(ir.Wrap, ir.I32, b.OpConst(ir.ShrU, n, 32))
	old := b.Value(ir.AtomicAdd, ir.I32, place, offset, low)
	wrapped := b.Op(ir.LtU, b.Op(ir.Add, old, low), low)
	high = b.Op(ir.Select, wrapped, b.OpConst(ir.Add, high, 1), high)
	b.Block(nil, func(done *ir.Instr) {
		b.If(b.OpConst(ir.Eq, high, 0), func() { b.Br(done) })
		b.Value(ir.AtomicAdd, ir.I32, place, b.OpConst(ir.Add, offset, 4), high)
		b.Br(done)
	})
}

func refusal(in *ir.Instr) error {
	cause, remedy := "access a 64-bit integer atomically, except to add to it", "use a 32-bit integer"
	if in.Op == ir.AtomicAdd {
		cause, remedy = "use the result of a 64-bit atomic add", "ignore the result, use a 32-bit integer"
	} else if updatesFloat64(in) {
		cause, remedy = "update a float64 atomically", "use a float32"
	}
	return fmt.Errorf("%w: %s: without 64-bit atomics, a kernel cannot %s\n\t%s, or choose a device that has Atomic64",
		blame.ErrUnsupported, linker.Position(linker.UserLine(in)), cause, remedy)
}
