package simt

// Atomics that need not be atomic.

import "github.com/throng/throng/internal/ir"

// demoteAtomics makes ordinary accesses of those on memory that no other thread
// writes. Hardware has none for private memory.
func demoteAtomics(f *ir.Func) *ir.Func {
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if !in.Op.IsAtomic() || in.Root.Space != ir.Private && !in.Root.Stable {
			return false
		}
		args, at := r.GetAll(in.Args), ir.Attrs{Root: in.Root}
		old := r.Value(ir.Load, in.Result().Type, at, args[0])
		if r.Set(in.Result(), old); in.Op.IsWrite() {
			r.Emit(ir.Store, nil, at, args[0], r.Updated(in, old, args[1:]))
		}
		return true
	})
}
