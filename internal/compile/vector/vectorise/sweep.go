package vectorise

// Tiny private arrays. Where threads have different indices, it is quicker to go through
// all the elements as whole vectors, and pick in each the threads that have its index.

import (
	"iter"

	"github.com/throng/throng/internal/compile/vector/plan"
	"github.com/throng/throng/internal/ir"
)

// elements iterates over the address of each, and the threads that have its index, whether or not they are here.
func (g *gang) elements(in *ir.Instr, s plan.Sweep) iter.Seq2[*ir.Value, *ir.Value] {
	return func(yield func(p, hits *ir.Value) bool) {
		index := g.Resize(ir.I32, g.vector(s.Index))
		for k := s.First; k < s.First+s.Count; k++ {
			if !yield(g.Offset(g.roots[in.Root], (s.Constant+k*s.Scale)*int64(g.width)), g.OpConst(ir.Eq, index, k)) {
				return
			}
		}
	}
}

func (g *gang) sweepLoad(in *ir.Instr, s plan.Sweep) (v *ir.Value) {
	t, attrs := inMemory(g.typeOf(in.Result()), in.Attrs)
	for p, hits := range g.elements(in, s) {
		if lanes := g.Value(ir.Load, t, attrs, p); v == nil {
			v = lanes
		} else {
			v = g.Op(ir.Select, hits, lanes, v)
		}
	}
	return g.fromMemory(in.Result().Type, v)
}

func (g *gang) sweepStore(in *ir.Instr, s plan.Sweep) {
	value := in.Args[1]
	t, attrs := inMemory(value.Type.Times(g.width), ir.Attrs{Root: in.Root, Narrow: in.Narrow})
	for p, hits := range g.elements(in, s) {
		v := g.Value(ir.Load, t, attrs, p)
		if s.Addend != nil {
			v = g.Op(value.Op(), v, g.Op(ir.Select, hits, g.blend(g.vector(s.Addend), g.Const(t, 0)), g.Const(t, 0)))
		} else {
			v = g.Op(ir.Select, g.Op(ir.And, g.active(), hits), g.toMemory(g.vector(value)), v)
		}
		g.Emit(ir.Store, nil, attrs, p, v)
	}
}
