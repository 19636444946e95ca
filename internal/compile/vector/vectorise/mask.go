package vectorise

// The mask: which of a gang's threads are here.

import "github.com/throng/throng/internal/ir"

// active returns the mask, even if all threads are here.
func (g *gang) active() *ir.Value {
	if g.mask == nil {
		return g.Const(ir.Bool.Times(g.width), 1)
	}
	return g.mask
}

// where returns the threads that are here and for which c is truth.
func (g *gang) where(c *ir.Value, truth bool) *ir.Value {
	holds := g.vector(c)
	if !truth {
		holds = g.Op(ir.Not, holds)
	}
	return g.Op(ir.And, g.active(), holds)
}

// blend returns one vector in the lanes of the threads that are here, and another in the rest.
func (g *gang) blend(here, elsewhere *ir.Value) *ir.Value {
	return g.Op(ir.Select, g.active(), here, elsewhere)
}

func (g *gang) firstLane(mask *ir.Value) *ir.Value {
	return g.Op(ir.Ctz, g.Convert(ir.MaskBits, ir.I64, mask))
}

// endLane numbers the first or the last of the threads that are here.
func (g *gang) endLane(last bool) *ir.Value {
	switch {
	case g.mask == nil && last:
		return g.Int(int64(g.width - 1))
	case g.mask == nil:
		return g.Int(0)
	case last:
		return g.Op(ir.Sub, g.Int(63), g.Op(ir.Clz, g.Convert(ir.MaskBits, ir.I64, g.mask)))
	}
	return g.firstLane(g.mask)
}

// eachLane builds a loop over the threads that are here.
func (g *gang) eachLane(body func(j *ir.Value)) {
	if g.mask == nil {
		g.Count(int64(g.width), 1, body)
	} else {
		g.EachBit(g.Convert(ir.MaskBits, ir.I64, g.mask), body)
	}
}
