package linker

// Calls through funcs and interfaces that can hold several things.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// dispatch turns each call whose target varies into a chain of tests and
// direct calls, and reports whether it changed anything. The call stays at the end of
// its chain, since inlining may bring more targets to light.
func (l *linker) dispatch(f *ir.Func, pointers *pointsTo) (*ir.Func, bool) {
	fresh := map[*ir.Instr][]*referent{}
	for in := range ir.All(f.Body) {
		if in.Op != ir.Invoke {
			continue
		}
		for _, ref := range pointers.of(in.Args[0]).referents() {
			same := func(other *referent) bool { return other == ref || ref.fn != "" && other.fn == ref.fn }
			callable := ref.fn != "" || ref.typ != nil || ref.problem != nil
			if callable && !slices.ContainsFunc(l.triedBy(in), same) && !slices.ContainsFunc(fresh[in], same) {
				fresh[in] = append(fresh[in], ref)
			}
		}
	}
	if len(fresh) == 0 {
		return closeChains(f, pointers)
	}
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if fresh[in] == nil {
			return false
		}
		results := ir.Types(in.Results)
		r.SetAll(in.Results, r.Block(results, func(done *ir.Instr) {
			for _, ref := range fresh[in] {
				args := r.GetAll(in.Args)
				var hit *ir.Value
				if ref.fn != "" {
					hit = r.Value(ir.Holds, ir.Bool, ir.Attrs{Sym: ref.fn}, args[0])
				} else {
					hit = r.Op(ir.Eq, args[0], address(r.Builder, ref))
				}
				r.If(hit, func() { r.Br(done, l.invoke(r.Builder, in, ref, args)...) })
			}
			l.tried = append(l.tried, slices.Concat(l.triedBy(in), fresh[in]))
			r.Br(done, r.Emit(ir.Invoke, results, ir.Attrs{Sym: in.Sym, Imm: int64(len(l.tried))}, r.GetAll(in.Args)...)...)
		}))
		return true
	}), true
}

// closeChains drops the calls that end chains, once all targets are known: only
// nil is left. What they were passed can then be kept out of memory.
func closeChains(f *ir.Func, pointers *pointsTo) (*ir.Func, bool) {
	ends := func(in *ir.Instr) bool { return in.Op == ir.Invoke && len(pointers.of(in.Args[0])) > 0 }
	if !slices.ContainsFunc(slices.Collect(ir.All(f.Body)), ends) {
		return f, false
	}
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if ends(in) {
			r.Check(r.Bool(false), ir.FaultNil)
		}
		return ends(in)
	}), true
}

func (l *linker) triedBy(in *ir.Instr) []*referent {
	if in.Imm == 0 {
		return nil
	}
	return l.tried[in.Imm-1]
}
