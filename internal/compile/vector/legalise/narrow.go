package legalise

// NEON has no loads that extend, or stores that truncate. As conversions, they go a whole register at a time.

import (
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

// bySize gives the integers by their bytes.
var bySize = [...]ir.Type{1: ir.I8, 2: ir.I16, 4: ir.I32, 8: ir.I64}

// convertsApart reports whether an instruction is an access that narrowAccess is to spell out.
func convertsApart(isa target.ISA, in *ir.Instr) bool {
	const halfRegister = 8
	return isa == target.NEON && (in.Op == ir.Load || in.Op == ir.Store) && in.Narrow != ir.Whole &&
		in.AccessSize()*int64(in.AccessType().Lanes()) >= halfRegister
}

func narrowAccess(r *ir.Rewriter, in *ir.Instr) {
	t, size, attrs, p := in.AccessType(), in.AccessSize(), ir.Attrs{Root: in.Root}, r.Get(in.Args[0])
	if in.Op == ir.Store {
		v := r.Get(in.Args[1])
		for bytes := t.Elem().Size() / 2; bytes >= size; bytes /= 2 {
			v = r.Convert(ir.Wrap, t.With(bySize[bytes]), v)
		}
		r.Emit(ir.Store, nil, attrs, p, v)
		return
	}
	v, extend := r.Value(ir.Load, t.With(bySize[size]), attrs, p), ir.ZExt
	if in.Narrow.Signed() {
		extend = ir.SExt
	}
	for bytes := 2 * size; bytes <= t.Elem().Size(); bytes *= 2 {
		v = r.Convert(extend, t.With(bySize[bytes]), v)
	}
	r.Set(in.Result(), v)
}
