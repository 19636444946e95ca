package vectorise

// How a gang holds its values, and arithmetic on them.

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/vector/versioning"
	"github.com/throng/throng/internal/ir"
)

// A gang is the state of one walk over a version.
type gang struct {
	*Instance
	*analysis.Uniformity
	width   int
	thread  [3]*ir.Value // the first's position
	lastRow *ir.Value    // of those that run together

	values  ir.Table[*ir.Value, *ir.Value]
	depths  ir.Table[*ir.Value, int] // how many loops a value changes in, those over rows and gangs included
	results map[*ir.Value]ir.Cell    // of the open blocks
	visited map[*ir.Instr]ir.Cell    // the x that each Revisits has last seen

	mask   *ir.Value // the threads that are here, never none; nil if all
	frames []*frame
	loop   *rowLoop // nil before it

	done, failed *ir.Instr

	pieces   map[pieceKey][]*ir.Value // that have been loaded since the last effect or branch
	ofLoop   bool                     // its threads are a loop's iterations
	partials []*partial
}

// get returns a vector if v varies, and otherwise its first lane.
func (g *gang) get(v *ir.Value) *ir.Value {
	if v.IsConst {
		return g.Const(v.Type, v.Bits)
	}
	return g.values.Get(v)
}

func (g *gang) set(old, v *ir.Value) {
	depth := 0
	switch in := old.Def; {
	case !in.Pure():
		depth = g.depth()
	case in.Op == ir.ThreadID && in.Imm == 0 && !g.isWholeRow():
		depth = gangDepth
	case in.Op == ir.ThreadID && in.Imm > 0:
		depth = rowDepth
	default:
		for _, a := range in.Args {
			depth = max(depth, g.depths.Get(a))
		}
	}
	g.values.Set(old, named(v, old.Name))
	g.depths.Set(old, depth)
}

// vector returns all the lanes of a value of any shape.
func (g *gang) vector(v *ir.Value) *ir.Value {
	if s := g.Of(v); !s.Varying {
		return g.Ramp(g.get(v), s.Stride, g.width)
	}
	return g.get(v)
}

// typeOf returns the type in which a value is held.
func (g *gang) typeOf(v *ir.Value) ir.Type {
	if g.Of(v).Varying {
		return v.Type.Times(g.width)
	}
	return v.Type
}

// as returns v in the form in which another value is held.
func (g *gang) as(other, v *ir.Value) *ir.Value {
	if g.Of(other).Varying {
		return g.vector(v)
	}
	return g.get(v)
}

// A lanes gives one lane of a value.
type lanes func(j *ir.Value) *ir.Value

// lanesOf prepares a value, here, to be taken lane by lane.
func (g *gang) lanesOf(v *ir.Value) lanes {
	first, shape := g.get(v), g.Of(v)
	if shape.Varying {
		return g.spilled(first)
	}
	return func(j *ir.Value) *ir.Value {
		if shape.Uniform() {
			return first
		}
		return g.Op(ir.Add, first, g.OpConst(ir.Mul, g.Resize(v.Type, j), shape.Stride))
	}
}

func (g *gang) spilled(vector *ir.Value) lanes {
	if vector.Type.IsBool() {
		bits := g.Convert(ir.MaskBits, ir.I64, vector)
		return func(j *ir.Value) *ir.Value { return g.OpConst(ir.Ne, g.OpConst(ir.And, g.Op(ir.ShrU, bits, j), 1), 0) }
	}
	array := g.Spill(vector)
	return func(j *ir.Value) *ir.Value { return g.Extract(array, j) }
}

func (g *gang) compute(in *ir.Instr) *ir.Value {
	result := in.Result()
	switch in.Op {
	case ir.ThreadID, ir.SpanStart:
		if in.Sym == versioning.LastRow {
			return g.lastRow
		}
		return g.thread[in.Imm]
	case ir.GroupID:
		return g.group[in.Imm]
	case ir.GridSize:
		return g.size[in.Imm]
	case ir.Lane:
		return g.lanesOf(in.Args[0])(g.endLane(in.Imm == 1))
	case ir.Least:
		return g.least(in.Args[0])
	case ir.Revisits:
		last := g.visited[in].Get()
		g.visited[in].Set(g.thread[0])
		return g.Op(ir.Eq, last, g.thread[0])
	case ir.Halves:
		return g.halves(in)
	}
	if v := g.periodic(in); v != nil {
		return v
	}
	args := make([]*ir.Value, len(in.Args))
	for i, a := range in.Args {
		args[i] = g.as(result, a)
	}
	return g.Value(in.Op, g.typeOf(result), ir.Attrs{}, args...)
}

func (g *gang) halves(in *ir.Instr) *ir.Value {
	op, x := ir.Op(in.Imm), g.Cast(ir.I16, g.vector(in.Args[0]))
	y := g.Const(x.Type, in.Args[1].Bits)
	if !op.Is(ir.Shift | ir.Division) {
		y = g.Cast(ir.I16, g.vector(in.Args[1]))
	}
	return g.Cast(ir.I32, g.Op(op, x, y))
}
