package simt

// The way round MisplacesBarriers. PoCL runs a group as loops over its threads,
// one from each barrier to the next. Where a barrier can be gone past, it copies
// the code after it, and may then take a branch for the whole group as its first
// thread does. So it is given one loop, whose barriers nothing goes past, and
// which runs a phase of the kernel in each iteration.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// skipsBarriers reports whether a kernel has both a barrier that can be gone past, and threads that diverge.
func skipsBarriers(f *ir.Func) bool {
	nested := slices.ContainsFunc(f.Body, func(in *ir.Instr) bool { return waits(in.Body) })
	return waits(f.Body) && (canFail(f.Body) || nested && len(analysis.Divergences(f)) > 0)
}

func dispatchPhases(f *analysis.Func) *ir.Func {
	if !skipsBarriers(f.Func) {
		return f.Func
	}
	phases := opt.SplitPhases(f)
	roots := phases[0].Roots
	state, next := roots[len(f.Roots)], roots[len(f.Roots)+1]
	state.Written, state.Stable, next.Agreed = true, false, true
	dispatcher := ir.Rewrite(f.Func, func(r *ir.Rewriter, body []*ir.Instr) int {
		isFirst := r.OpConst(ir.Eq, rank(r.Builder, f.Facts), 0)
		r.Block(nil, func(end *ir.Instr) {
			r.Loop([]*ir.Value{r.Int(0)}, func(phase []*ir.Value) []*ir.Value {
				when(r.Builder, isFirst, func() {
					for at := int64(8); at < state.Size; at += 4 {
						r.Emit(ir.Store, nil, ir.Attrs{Root: state}, r.Int(at), r.Value(ir.Load, ir.I32, ir.Attrs{Root: next}, r.Int(at)))
					}
					r.Emit(ir.Store, nil, ir.Attrs{Root: next}, r.Int(0), r.Int(0))
				})
				r.Emit(ir.Barrier, nil, ir.Attrs{})
				r.Block(nil, func(done *ir.Instr) {
					for i, code := range phases {
						r.If(r.OpConst(ir.Eq, phase[0], int64(i)), func() { runPhase(r.Builder, code, done) })
					}
					r.Br(done)
				})
				r.Emit(ir.Barrier, nil, ir.Attrs{})
				following := r.Value(ir.Load, ir.I64, ir.Attrs{Root: next}, r.Int(0))
				r.Emit(ir.Barrier, nil, ir.Attrs{})
				r.If(r.OpConst(ir.Eq, following, 0), func() { r.Br(end) })
				return []*ir.Value{following}
			})
		})
		r.Return()
		return len(body)
	})
	dispatcher.Roots = roots
	return dispatcher
}

// runPhase copies a phase, which has the parameters of the function that is being built.
func runPhase(b *ir.Builder, phase *ir.Func, done *ir.Instr) {
	r := ir.NewRewriter(b)
	r.SetAll(phase.Params, b.Func.Params)
	r.Visit = func(rest []*ir.Instr) int {
		if rest[0].Op != ir.Return {
			return 0
		}
		r.Br(done)
		return 1
	}
	r.Region(phase.Body)
}
