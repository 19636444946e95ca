package simt

// Passes that spell out what groups need, in operations that the target has.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// rank builds the thread's place in its group.
func rank(b *ir.Builder, facts analysis.Facts) *ir.Value {
	sum, stride := b.Const(ir.I32, 0), int64(1)
	for axis, size := range facts.Group {
		if size > 1 {
			local := b.Convert(ir.Wrap, ir.I32, b.Value(ir.LocalID, ir.I64, ir.Attrs{Imm: int64(axis)}))
			sum, stride = b.Op(ir.Add, sum, b.OpConst(ir.Mul, local, stride)), stride*size
		}
	}
	return sum
}

func offsetOf(b *ir.Builder, index *ir.Value, size int64) *ir.Value {
	return b.OpConst(ir.Mul, b.Convert(ir.SExt, ir.I64, index), size)
}

// zeroShared has a group clear its variables.
func zeroShared(f *analysis.Func) *ir.Func {
	used := ir.RootsOf(f.Body)
	roots := slices.DeleteFunc(slices.Clone(f.Roots), func(root *ir.Root) bool {
		return !used[root] || root.Space != ir.Shared || root.PerThread || root.Agreed
	})
	if len(roots) == 0 {
		return f.Func
	}
	return withPrologue(f.Func, func(r *ir.Rewriter, _ func()) {
		b := r.Builder
		threads, first := f.Facts.GroupThreads(), rank(b, f.Facts)
		for _, root := range roots {
			words := (root.Size + 3) / 4
			b.Times(b.Int((words+threads-1)/threads), func(round *ir.Value) {
				word := b.Op(ir.Add, b.OpConst(ir.Mul, b.Convert(ir.Wrap, ir.I32, round), threads), first)
				when(b, b.OpConst(ir.LtS, word, words), func() {
					b.Emit(ir.Store, nil, ir.Attrs{Root: root}, offsetOf(b, word, 4), b.Const(ir.I32, 0))
				})
			})
		}
		b.Emit(ir.Barrier, nil, ir.Attrs{})
	}, nil)
}

// maskWarps tells each Shuffle which lanes its warp has: a group's last may be short.
func maskWarps(f *analysis.Func) *ir.Func {
	return ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		if in.Op != ir.Shuffle {
			return false
		}
		lanes, threads := r.Const(ir.I32, -1), f.Facts.GroupThreads()
		if rest := threads % warpSize; rest != 0 {
			lanes = r.Op(ir.Select, r.OpConst(ir.LtS, rank(r.Builder, f.Facts), threads-rest), lanes, r.Const(ir.I32, 1<<rest-1))
		}
		r.Set(in.Result(), r.Value(ir.Shuffle, in.Result().Type, in.Attrs, append(r.GetAll(in.Args), lanes)...))
		return true
	})
}

// emulateWarps does shuffles and votes through shared memory.
func emulateWarps(f *analysis.Func) *ir.Func {
	if !ir.Contains(f.Body, ir.Shuffle, ir.Vote) {
		return f.Func
	}
	lanes := &ir.Root{Name: "lanes", Space: ir.Shared, Size: 4, PerThread: true, Written: true}
	for in := range ir.All(f.Body) {
		if in.Op == ir.Shuffle {
			lanes.Size = max(lanes.Size, in.Result().Type.Size())
		}
	}
	// Votes alternate between two flags, so that none is set while the last is being read.
	flags := &ir.Root{Name: "votes", Space: ir.Shared, Size: 8, Written: true}
	parity := &ir.Root{Name: "parity", Space: ir.Private, Size: 4, Written: true}
	return withPrologue(f.Func, func(r *ir.Rewriter, _ func()) {
		if r.Func.Roots = append(slices.Clip(f.Roots), lanes, flags, parity); ir.Contains(f.Body, ir.Vote) {
			r.Emit(ir.Store, nil, ir.Attrs{Root: parity}, r.Int(0), r.Const(ir.I32, 0))
		}
	}, func(r *ir.Rewriter, in *ir.Instr) bool {
		switch b := r.Builder; in.Op {
		case ir.Shuffle:
			v, own := r.Get(in.Args[0]), rank(b, f.Facts)
			from := b.OpConst(ir.MaxS, b.Op(ir.Sub, own, r.Get(in.Args[1])), 0)
			b.Emit(ir.Store, nil, ir.Attrs{Root: lanes}, offsetOf(b, own, v.Type.Size()), v)
			b.Emit(ir.Barrier, nil, ir.Attrs{})
			r.Set(in.Result(), b.Value(ir.Load, v.Type, ir.Attrs{Root: lanes}, offsetOf(b, from, v.Type.Size())))
			b.Emit(ir.Barrier, nil, ir.Attrs{})
		case ir.Vote:
			now := b.Value(ir.Load, ir.I32, ir.Attrs{Root: parity}, b.Int(0))
			b.Emit(ir.Store, nil, ir.Attrs{Root: parity}, b.Int(0), b.OpConst(ir.Xor, now, 1))
			flag := offsetOf(b, now, 4)
			when(b, r.Get(in.Args[0]), func() { b.Value(ir.AtomicOr, ir.I32, ir.Attrs{Root: flags}, flag, b.Const(ir.I32, 1)) })
			b.Emit(ir.Barrier, nil, ir.Attrs{})
			r.Set(in.Result(), b.OpConst(ir.Ne, b.Value(ir.Load, ir.I32, ir.Attrs{Root: flags}, flag), 0))
		default:
			return false
		}
		return true
	})
}
