package irtest

// Random programs of integers, and arguments for them.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/ir/interp"
)

// An Interval is the integers from Lo to Hi.
type Interval struct{ Lo, Hi int64 }

// Edges returns an integer type's awkward values, in order.
func Edges(t ir.Type) []int64 {
	var all []int64
	for _, n := range []int64{0, 1, 2, 3, 7, 30, 31, 32, 62, 63, 64, 1 << 15, 46341, 1 << 30, 1<<31 - 2, 1<<31 - 1, 1 << 32, 1 << 62, math.MaxInt64 - 1, math.MaxInt64} {
		all = append(all, n, ^n)
	}
	slices.Sort(all)
	return slices.DeleteFunc(all, func(n int64) bool { return t.Normalise(n) != n })
}

// Sample returns an interval between two edges, and some of its values.
func Sample(rng *rand.Rand, edges []int64) (Interval, []int64) {
	lo := rng.IntN(len(edges))
	hi := lo + rng.IntN(rng.IntN(len(edges)-lo)+1)
	a := Interval{edges[lo], edges[hi]}
	anywhere := a.Lo + int64(rng.Uint64N(max(uint64(a.Hi-a.Lo), 1)))
	return a, []int64{a.Lo, a.Hi, edges[lo+rng.IntN(hi-lo+1)], anywhere, max(a.Lo, min(-1, a.Hi)), max(a.Lo, min(1, a.Hi))}
}

// A Program is a function, bounds on its parameters, and arguments that keep to those.
type Program struct {
	*ir.Func
	Bounds []Interval
	Calls  [][]interp.Value
}

// RandomProgram returns one that has three parameters.
func RandomProgram(seed uint64) Program {
	const params, results = 3, 8
	g := generator{ir.NewBuilder("f", nil, slices.Repeat([]ir.Type{ir.I64}, results)), rand.New(rand.NewPCG(seed, 0)), Edges(ir.I64)}
	if seed%2 == 0 {
		g.edges = []int64{-4, -3, -2, -1, 0, 1, 2, 3, 4, 5} // so that comparisons often tie
	}
	p := Program{Calls: make([][]interp.Value, 8)}
	for range params {
		bounds, values := Sample(g.rng, g.edges)
		p.Bounds = append(p.Bounds, bounds)
		for i := range p.Calls {
			p.Calls[i] = append(p.Calls[i], interp.Value{values[g.rng.IntN(len(values))]})
		}
		g.Param(ir.I64, "")
	}
	g.Return(g.values(g.Func.Params, results)[params:]...)
	p.Func = g.Finish()
	return p
}

// A generator writes integer code with branches, loops and checks.
type generator struct {
	*ir.Builder
	rng   *rand.Rand
	edges []int64
}

func (g generator) choose(ops ...ir.Op) ir.Op { return ops[g.rng.IntN(len(ops))] }

func (g generator) ofClass(class ir.Class) ir.Op {
	return g.choose(slices.DeleteFunc(slices.Collect(ir.Ops(ir.KernelForm)), func(op ir.Op) bool { return !op.Is(class) })...)
}

func (g generator) operand(pool []*ir.Value) *ir.Value {
	switch g.rng.IntN(6) {
	case 0:
		return g.Int(g.edges[g.rng.IntN(len(g.edges))])
	case 1:
		return g.Int(g.rng.Int64N(12) - 3)
	}
	return pool[len(pool)-1-g.rng.IntN(min(len(pool), 5))]
}

func (g generator) condition(pool []*ir.Value) *ir.Value {
	x, y := g.operand(pool), g.operand(pool)
	switch g.rng.IntN(6) {
	case 0:
		return g.Op(g.choose(ir.And, ir.Or), g.condition(pool), g.condition(pool))
	case 1:
		x, y = g.Convert(ir.Wrap, ir.I32, x), g.Convert(ir.Wrap, ir.I32, y)
	}
	return g.Op(g.ofClass(ir.IntCompare), x, y)
}

func (g generator) arithmetic(x, y *ir.Value) *ir.Value {
	op := g.ofClass(ir.IntBinary | ir.BitCount)
	if op.Is(ir.BitCount) {
		return g.Op(op, x)
	}
	if op.Is(ir.Division) && g.rng.IntN(2) == 0 {
		g.Check(g.OpConst(ir.Ne, y, 0), ir.FaultDivide)
	}
	return g.Op(op, x, y)
}

// values returns pool with n more.
func (g generator) values(pool []*ir.Value, n int) []*ir.Value {
	pool = slices.Clone(pool)
	for range n {
		x, y := g.operand(pool), g.operand(pool)
		switch g.rng.IntN(11) {
		case 0, 1:
			narrow := g.arithmetic(g.Convert(ir.Wrap, ir.I32, x), g.Convert(ir.Wrap, ir.I32, y))
			pool = append(pool, g.Convert(g.choose(ir.SExt, ir.ZExt), ir.I64, narrow))
		case 5:
			g.Check(g.Op(ir.Or, g.condition(pool), g.condition(pool)), ir.FaultIndex)
			pool = append(pool, x)
		case 2:
			pool = append(pool, g.Op(ir.Select, g.condition(pool), x, y))
		case 3:
			pool = append(pool, g.Block([]ir.Type{ir.I64}, func(done *ir.Instr) {
				g.If(g.condition(pool), func() { g.Br(done, g.operand(g.values(pool, n/2))) })
				g.Br(done, g.operand(g.values(pool, n/2)))
			})...)
		case 4:
			pool = append(pool, g.Block([]ir.Type{ir.I64}, func(done *ir.Instr) {
				g.Loop([]*ir.Value{g.Int(0), x, y}, func(p []*ir.Value) []*ir.Value {
					inner := slices.Concat(pool, p)
					g.If(g.Op(ir.LeS, g.OpConst(ir.And, x, 7), p[0]), func() { g.Br(done, g.operand(inner)) })
					g.If(g.condition(inner), func() { g.Br(done, g.operand(inner)) })
					inner = g.values(inner, n/2)
					return []*ir.Value{g.OpConst(ir.Add, p[0], 1+g.rng.Int64N(3)), g.operand(inner), g.operand(inner)}
				})
			})...)
		default:
			pool = append(pool, g.arithmetic(x, y))
		}
	}
	return pool
}
