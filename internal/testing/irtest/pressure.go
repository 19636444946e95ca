package irtest

// Random programs that have more values at once than any processor has registers.

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/throng/throng/internal/ir"
)

// Crowded returns an example with loops, branches, cold code and calls, round scalars, vectors and masks.
func Crowded(seed uint64, lanes int) Example {
	var list examples
	list.add(fmt.Sprint("crowd ", seed), func(e *example) *ir.Value {
		c := crowd{e, rand.New(rand.NewPCG(seed, 2))}
		types := []ir.Type{ir.I64, ir.I32, ir.I32.Times(lanes), ir.I64.Times(lanes), ir.Bool.Times(lanes)}
		var pool []*ir.Value
		for _, t := range types {
			pool = append(pool, e.operand(t))
		}
		for range c.rng.IntN(60) {
			pool = append(pool, c.derive(pool, types[c.rng.IntN(len(types))]))
		}
		at := int64(page)
		for _, v := range c.statements(pool, 3) {
			if v.Type.IsBool() {
				v = e.Convert(ir.MaskBits, ir.I64, v)
			}
			e.SetFields(e.memory, at, e.Op(ir.Add, v, e.Field(v.Type, e.memory, at)))
			at = page + (at+v.Type.Size())%(page-slot)
		}
		return nil
	})
	return list[0]
}

type crowd struct {
	*example
	rng *rand.Rand
}

func (c crowd) pick(pool []*ir.Value, t ir.Type) *ir.Value {
	if c.rng.IntN(8) == 0 {
		return c.Const(t, c.rng.Int64()>>c.rng.IntN(64))
	}
	for {
		if v := pool[c.rng.IntN(len(pool))]; v.Type == t {
			return v
		}
	}
}

func (c crowd) derive(pool []*ir.Value, t ir.Type) *ir.Value {
	x, y := c.pick(pool, t), c.pick(pool, t)
	switch kind := c.rng.IntN(8); {
	case t.IsBool() && kind < 4:
		return c.Op(ir.LtS, c.pick(pool, t.Int()), c.pick(pool, t.Int()))
	case t.IsBool():
		return c.Op(ir.Xor, x, y)
	case kind == 0 && t.IsVector():
		return c.Op(ir.Select, c.pick(pool, t.With(ir.Bool)), x, y)
	case kind == 0:
		return c.Op(ir.Select, c.condition(pool), x, y)
	case kind == 1 && t.IsVector():
		return c.Op(ir.Sub, x, c.Splat(c.pick(pool, t.Elem()), t.Lanes()))
	case kind == 1:
		lanes := c.Spill(c.pick(pool, pool[2].Type.With(t)))
		return c.Extract(lanes, c.OpConst(ir.And, c.pick(pool, ir.I64), int64(lanes.Type.Lanes()-1)))
	case kind == 2:
		return c.Op(ir.Add, x, c.Field(t, c.memory, c.rng.Int64N(page-slot)))
	case kind == 3 && !t.IsVector():
		return c.Op([]ir.Op{ir.RemU, ir.MulHighS, ir.ShrU}[c.rng.IntN(3)], x, y)
	}
	return c.Op([]ir.Op{ir.Add, ir.Sub, ir.Xor, ir.Mul, ir.MinS}[c.rng.IntN(5)], x, y)
}

func (c crowd) condition(pool []*ir.Value) *ir.Value {
	return c.Op(ir.LtU, c.pick(pool, ir.I32), c.pick(pool, ir.I32))
}

// like returns values of the same types as some others.
func (c crowd) like(pool, others []*ir.Value) (values []*ir.Value) {
	for _, v := range others {
		values = append(values, c.pick(pool, v.Type))
	}
	return values
}

// statements returns pool with more.
func (c crowd) statements(pool []*ir.Value, depth int) []*ir.Value {
	pool = slices.Clone(pool)
	for range 1 + c.rng.IntN(8) {
		some := pool[max(len(pool)-c.rng.IntN(40), 0):]
		inner := func() []*ir.Value { return c.like(c.statements(pool, depth-1), some) }
		switch kind := c.rng.IntN(12); {
		case kind == 0:
			pool = append(pool, c.Call(Callee().Name, ir.I64, c.pick(pool, ir.I64), c.pick(pool, ir.I64)))
		case kind > 3 || depth == 0:
			pool = append(pool, c.derive(pool, pool[c.rng.IntN(len(pool))].Type))
		case kind == 1:
			pool = append(pool, c.Choose(c.condition(pool), ir.Types(some), inner, inner)...)
		case kind == 2:
			pool = append(pool, c.Choose(c.Op(ir.Unlikely, c.condition(pool)), ir.Types(some), inner, inner)...)
		default:
			pool = append(pool, c.loop(pool, some, depth)...)
		}
	}
	return pool
}

func (c crowd) loop(pool, initial []*ir.Value, depth int) []*ir.Value {
	return c.Block(ir.Types(initial), func(done *ir.Instr) {
		c.Loop(append([]*ir.Value{c.Int(0)}, initial...), func(params []*ir.Value) []*ir.Value {
			c.BrIf(c.OpConst(ir.Eq, params[0], 3), done, params[1:]...)
			inside := c.statements(slices.Concat(pool, params), depth-1)
			c.BrIf(c.Op(ir.And, c.condition(inside), c.condition(inside)), done, c.like(inside, initial)...)
			// Parameters that only change places make cycles of moves.
			if c.rng.IntN(2) == 0 {
				inside = params
			}
			return append([]*ir.Value{c.OpConst(ir.Add, params[0], 1)}, c.like(inside, initial)...)
		})
	})
}
