package vectorise

// Varying values whose lanes are a constant way from the first, which scalar code can compute.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// patternOf returns a value's pattern, or nil. It only holds if all threads have computed the value.
func (g *gang) patternOf(v *ir.Value) *analysis.Pattern {
	if g.mask != nil || g.version.Patterns == nil {
		return nil
	}
	return g.version.Patterns.Of(v)
}

// first computes the first lane of a value that has a pattern.
func (g *gang) first(v *ir.Value) *ir.Value {
	known := map[*ir.Value]*ir.Value{}
	var visit func(v *ir.Value) *ir.Value
	visit = func(v *ir.Value) *ir.Value {
		switch p := g.patternOf(v); {
		case !g.Of(v).Varying:
			return g.get(v)
		case p != nil && p.IsConstant():
			return g.Const(v.Type, p.Offsets[0])
		case known[v] == nil:
			var args []*ir.Value
			for _, a := range v.Def.Args {
				args = append(args, visit(a))
			}
			known[v] = g.Value(v.Op(), v.Type, ir.Attrs{}, args...)
		}
		return known[v]
	}
	return visit(v)
}

// distances returns how far each lane is from the first.
func (g *gang) distances(t ir.Type, p *analysis.Pattern) *ir.Value {
	return g.Constants(t.Times(g.width), func(j int) int64 { return p.Offsets[j] - p.Offsets[0] })
}

// fromFirst makes the lanes of a value that has a pattern anew, so that code which seldom runs keeps no vector waiting.
func (g *gang) fromFirst(v *ir.Value) *ir.Value {
	return g.Op(ir.Add, g.Splat(g.first(v), g.width), g.distances(v.Type, g.patternOf(v)))
}

// strideOf returns the step from each lane to the next, and reports whether there is one for all.
func strideOf(p *analysis.Pattern) (int64, bool) {
	stride := p.Offsets[1] - p.Offsets[0]
	for j, offset := range p.Offsets {
		if offset != p.Offsets[0]+int64(j)*stride {
			return 0, false
		}
	}
	return stride, true
}

// isPatterned reports whether a condition holds a value that has a pattern below one that is uniform.
func (g *gang) isPatterned(c *ir.Value) bool {
	return c.Op().Is(ir.Ordering) && g.Of(c.Arg(0)).Varying && g.Of(c.Arg(1)).Uniform() && g.patternOf(c.Arg(0)) != nil
}

// atEnds tests such a condition for all lanes by the lowest and the highest. It also fails if those have wrapped.
func (g *gang) atEnds(c *ir.Value) (ordered, below *ir.Value) {
	first, offsets := g.first(c.Arg(0)), g.patternOf(c.Arg(0)).Offsets
	low, high := g.OpConst(ir.Add, first, slices.Min(offsets)-offsets[0]), g.OpConst(ir.Add, first, slices.Max(offsets)-offsets[0])
	order := ir.LeS
	if c.Op().Is(ir.Unsigned) {
		order = ir.LeU
	}
	return g.Op(order, low, high), g.Op(c.Op(), high, g.get(c.Arg(1)))
}

// quotient divides an affine value by a constant with one division for the gang, or returns nil.
// Each lane adds its own quotient and remainder to the first's, and carries at most one.
func (g *gang) quotient(in *ir.Instr) *ir.Value {
	x, d, t := in.Args[0], in.Args[1], in.Result().Type.Times(g.width)
	stride := g.Of(x).Stride
	if stride <= 0 || !d.IsConst || d.Bits <= 0 || d.Bits > 1<<30 || g.patternOf(x) == nil || !g.version.Patterns.IsNatural(in) {
		return nil
	}
	own := func(op ir.Op) *ir.Value {
		lanes := g.Constants(t, func(j int) int64 { return op.Apply(ir.I64, ir.I64, int64(j)*stride, d.Bits, 0) })
		return g.Op(ir.Add, g.Splat(g.Op(op, g.get(x), g.get(d)), g.width), lanes)
	}
	sum := own(ir.RemU)
	carry := g.OpConst(ir.Sub, sum, d.Bits)
	if in.Op.WithSign() == ir.RemS {
		return g.Op(ir.MinU, sum, carry)
	}
	return g.Op(ir.Sub, g.OpConst(ir.Add, own(ir.DivU), 1), g.OpConst(ir.ShrU, carry, t.Bits()-1))
}

// periodic returns a quicker way to the lanes of a varying result than its own operation, or nil.
func (g *gang) periodic(in *ir.Instr) *ir.Value {
	switch v := in.Result(); {
	case !g.Of(v).Varying:
	case in.Op.Is(ir.Division):
		return g.quotient(in)
	case in.Op == ir.And && g.IsPeriodic(v):
		if p := g.patternOf(v); p != nil && p.IsConstant() {
			return g.Constants(v.Type.Times(g.width), func(j int) int64 { return p.Offsets[j] })
		}
	}
	return nil
}
