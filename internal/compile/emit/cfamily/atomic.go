package cfamily

// What atomics compute, and those that need not be atomic.

import "github.com/throng/throng/internal/ir"

// plainAtomics makes ordinary accesses of atomics on memory that no other thread writes.
func plainAtomics(f *ir.Func) *ir.Func {
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if !in.Op.IsAtomic() || in.Root.Space != ir.Private && !in.Root.Stable {
			return false
		}
		args, t, at := r.GetAll(in.Args), in.Result().Type, ir.Attrs{Root: in.Root}
		old, next := r.Value(ir.Load, t, at, args[0]), args[len(args)-1]
		r.Set(in.Result(), old)
		switch op := atomicOperation(in); {
		case in.Op == ir.AtomicLoad:
			return true
		case in.Op == ir.AtomicCAS:
			next = r.Op(ir.Select, r.Op(ir.Eq, old, args[1]), next, old)
		case op >= ir.FAdd && op <= ir.FMax:
			float := ir.F32 + t - ir.I32
			next = r.Convert(ir.Bitcast, t, r.Op(op, r.Convert(ir.Bitcast, float, old), r.Convert(ir.Bitcast, float, next)))
		case in.Op != ir.AtomicSwap:
			next = r.Op(op, old, next)
		}
		r.Emit(ir.Store, nil, at, args[0], next)
		return true
	})
}

// atomicOperation returns the arithmetic that an atomic does, or else its own operation.
func atomicOperation(in *ir.Instr) ir.Op {
	switch in.Op {
	case ir.AtomicAdd:
		return ir.Add
	case ir.AtomicAnd:
		return ir.And
	case ir.AtomicOr:
		return ir.Or
	case ir.AtomicUpdate:
		return ir.Op(in.Imm)
	}
	return in.Op
}
