package cfamily

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// Passes that spell out what groups need, in operations that every dialect has.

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

func scaled(b *ir.Builder, index *ir.Value, size int64) *ir.Value {
	return b.OpConst(ir.Mul, b.Convert(ir.SExt, ir.I64, index), size)
}

// withPrologue returns f with code before its own.
func withPrologue(f *ir.Func, prologue func(b *ir.Builder)) *ir.Func {
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if in == f.Body[0] {
			r.Pos = nil
			prologue(r.Builder)
			r.Locate(in)
		}
		return false
	})
}

// zeroShared has a group clear its variables.
func zeroShared(facts analysis.Facts) opt.Rewrite {
	return func(f *ir.Func) *ir.Func {
		used := ir.RootsOf(f.Body)
		roots := slices.DeleteFunc(slices.Clone(f.Roots), func(root *ir.Root) bool {
			return !used[root] || root.Space != ir.Shared || root.PerThread || root.Agreed
		})
		if len(roots) == 0 {
			return f
		}
		return withPrologue(f, func(b *ir.Builder) {
			threads, first := facts.GroupThreads(), rank(b, facts)
			for _, root := range roots {
				words := (root.Size + 3) / 4
				b.Times(b.Int((words+threads-1)/threads), func(round *ir.Value) {
					word := b.Op(ir.Add, b.OpConst(ir.Mul, b.Convert(ir.Wrap, ir.I32, round), threads), first)
					when(b, b.OpConst(ir.LtS, word, words), func() {
						b.Emit(ir.Store, nil, ir.Attrs{Root: root}, scaled(b, word, 4), b.Const(ir.I32, 0))
					})
				})
			}
			b.Emit(ir.Barrier, nil, ir.Attrs{})
		})
	}
}

// when builds code that runs only if c holds.
func when(b *ir.Builder, c *ir.Value, fill func()) {
	b.Block(nil, func(done *ir.Instr) {
		b.If(c, func() {
			fill()
			b.Br(done)
		})
		b.Br(done)
	})
}

// emulateWarps does shuffles and votes through shared memory.
func emulateWarps(facts analysis.Facts) opt.Rewrite {
	return func(f *ir.Func) *ir.Func {
		if !ir.Contains(f.Body, ir.Shuffle, ir.Vote) {
			return f
		}
		lanes := &ir.Root{Name: "lanes", Space: ir.Shared, Size: 4, PerThread: true, Written: true}
		for in := range ir.All(f.Body) {
			if in.Op == ir.Shuffle {
				lanes.Size = max(lanes.Size, in.Result().Type.Size())
			}
		}
		// Votes take turns at two flags, so that none is set while the last is being read.
		flags := &ir.Root{Name: "votes", Space: ir.Shared, Size: 8, Written: true}
		turn := &ir.Root{Name: "turn", Space: ir.Private, Size: 4, Written: true}
		f.Roots = append(slices.Clip(f.Roots), lanes, flags, turn)
		if ir.Contains(f.Body, ir.Vote) {
			f = withPrologue(f, func(b *ir.Builder) { b.Emit(ir.Store, nil, ir.Attrs{Root: turn}, b.Int(0), b.Const(ir.I32, 0)) })
		}
		return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
			switch in.Op {
			case ir.Shuffle:
				v, own := r.Get(in.Args[0]), rank(r.Builder, facts)
				from := r.OpConst(ir.MaxS, r.Op(ir.Sub, own, r.Get(in.Args[1])), 0)
				r.Emit(ir.Store, nil, ir.Attrs{Root: lanes}, scaled(r.Builder, own, v.Type.Size()), v)
				r.Emit(ir.Barrier, nil, ir.Attrs{})
				r.Set(in.Result(), r.Value(ir.Load, v.Type, ir.Attrs{Root: lanes}, scaled(r.Builder, from, v.Type.Size())))
				r.Emit(ir.Barrier, nil, ir.Attrs{})
			case ir.Vote:
				now := r.Value(ir.Load, ir.I32, ir.Attrs{Root: turn}, r.Int(0))
				r.Emit(ir.Store, nil, ir.Attrs{Root: turn}, r.Int(0), r.OpConst(ir.Xor, now, 1))
				flag := scaled(r.Builder, now, 4)
				when(r.Builder, r.Get(in.Args[0]), func() { r.Value(ir.AtomicOr, ir.I32, ir.Attrs{Root: flags}, flag, r.Const(ir.I32, 1)) })
				r.Emit(ir.Barrier, nil, ir.Attrs{})
				r.Set(in.Result(), r.OpConst(ir.Ne, r.Value(ir.Load, ir.I32, ir.Attrs{Root: flags}, flag), 0))
			default:
				return false
			}
			return true
		})
	}
}
