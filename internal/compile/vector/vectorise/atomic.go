package vectorise

// A locked instruction takes some twenty cycles, and far more if cores fight over its cache line.
// So atomics are as few as their results allow, and plain where no other worker can tell: see abi.Tally.

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/ir"
)

// An atomicAccess is ready to be made lane by lane.
type atomicAccess struct {
	access
	t        ir.Type // of its arithmetic
	address  lanes
	operands []lanes
	old      *ir.Value // an array for the results, or nil if nothing uses them
	once     bool      // one update stands for those of all the lanes
}

// enterTallies reads how the host wants each updated. Plain updates may go to a copy of the root.
func (i *Instance) enterTallies() {
	i.tallyWords = map[*ir.Root]*ir.Value{}
	for _, t := range i.kernel.Scratch.Tallies {
		root, word := i.version.Roots[t.Root], i.Field(ir.I64, i.scratch, t.Word)
		if i.tallyWords[root] = word; t.Sum != 0 {
			i.roots[root] = i.Convert(ir.Bitcast, ir.Ptr, i.Op(ir.Select, i.isPlain(word), word, i.Convert(ir.Bitcast, ir.I64, i.roots[root])))
		}
	}
}

func (i *Instance) isPlain(word *ir.Value) *ir.Value { return i.Op(ir.LtU, i.Int(abi.Logged), word) }

func (g *gang) atomic(in *ir.Instr) {
	a, all := g.atomicAccessOf(in), in.Result().Type.Times(g.width)
	if g.version.Live.Used(in.Result()) {
		a.old = g.Value(ir.Alloc, ir.Ptr, ir.Attrs{Imm: all.Size(), Sym: "old"})
		g.Store(ir.Whole, a.old, g.Const(all, 0))
	}
	switch word := g.tallyWords[in.Root]; {
	case in.Root.Space != ir.Global:
		g.updatePlainly(a)
	case word == nil:
		g.updateAtomically(a)
	default:
		g.IfElse(g.Op(ir.Unlikely, g.Op(ir.Not, g.isPlain(word))), func() {
			logged := g.Op(ir.And, g.OpConst(ir.Eq, word, abi.Logged), g.Bool(g.kernel.Scratch.Logged[in.Root]))
			g.IfElse(logged, func() { g.addLater(a) }, func() { g.updateAtomically(a) })
		}, func() { g.updatePlainly(a) })
	}
	if a.old != nil {
		g.set(in.Result(), g.Load(all, ir.Whole, a.old))
	}
}

func (g *gang) atomicAccessOf(in *ir.Instr) atomicAccess {
	a := atomicAccess{access: g.accessOf(in), t: analysis.ArithmeticType(in)}
	a.address = g.addresses(a.access)
	op := in.AtomicOp()
	if a.once = op.Is(ir.Commutative) && op != ir.FAdd && a.isUniform() && g.width > 1 && !g.version.Live.Used(in.Result()); a.once {
		total := g.combineLanes(op, a.t, in.Args[1])
		a.operands = []lanes{func(*ir.Value) *ir.Value { return total }}
		return a
	}
	for _, v := range in.Args[1:] {
		if g.Of(v).Varying {
			a.operands = append(a.operands, g.spilled(g.Cast(a.t, g.get(v))))
		} else {
			bits := g.lanesOf(v)
			a.operands = append(a.operands, func(j *ir.Value) *ir.Value { return g.Cast(a.t, bits(j)) })
		}
	}
	return a
}

// combineLanes applies an operation to the values of all the threads that are here, in any order. Unless it adds, it must be idempotent.
func (g *gang) combineLanes(op ir.Op, t ir.Type, v *ir.Value) *ir.Value {
	switch uniform := g.Of(v).Uniform(); {
	case uniform && op != ir.Add:
		return g.Cast(t, g.get(v))
	case uniform && g.mask == nil:
		return g.OpConst(ir.Mul, g.get(v), int64(g.width))
	case uniform:
		return g.Op(ir.Mul, g.get(v), g.Resize(t, g.Op(ir.Popcount, g.Convert(ir.MaskBits, ir.I64, g.mask))))
	}
	x := g.Cast(t, g.vector(v))
	if g.mask != nil {
		harmless := g.Const(t, 0)
		if op != ir.Add {
			harmless = g.spilled(x)(g.endLane(false))
		}
		x = g.Op(ir.Select, g.mask, x, g.Splat(harmless, g.width))
	}
	// Vector by vector, and then lane by lane.
	array, one := g.Value(ir.Alloc, ir.Ptr, ir.Attrs{Imm: x.Type.Size(), Sym: "lanes"}), t.Times(g.version.Lanes)
	g.Store(ir.Whole, array, x)
	x = g.Field(one, array, 0)
	for k := 1; k < g.version.Vectors; k++ {
		x = g.Op(op, x, g.Field(one, array, int64(k)*one.Size()))
	}
	lane := g.spilled(x)
	total := lane(g.Int(0))
	for j := 1; j < g.version.Lanes; j++ {
		total = g.Op(op, total, lane(g.Int(int64(j))))
	}
	return total
}

// eachUpdate visits the lanes' updates in order.
func (g *gang) eachUpdate(a atomicAccess, visit func(j, p *ir.Value, operands []*ir.Value)) {
	if a.once {
		a.at(g.Int(0), visit)
	} else {
		g.eachLane(func(j *ir.Value) { a.at(j, visit) })
	}
}

// eachUpdateUnrolled is for a visit that costs little more than a loop does.
func (g *gang) eachUpdateUnrolled(a atomicAccess, visit func(j, p *ir.Value, operands []*ir.Value)) {
	const unrolled = 8
	if a.once || g.mask != nil || g.width%unrolled != 0 {
		g.eachUpdate(a, visit)
		return
	}
	g.Count(int64(g.width), unrolled, func(first *ir.Value) {
		for j := range int64(unrolled) {
			a.at(g.OpConst(ir.Add, first, j), visit)
		}
	})
}

func (a atomicAccess) at(j *ir.Value, visit func(j, p *ir.Value, operands []*ir.Value)) {
	var operands []*ir.Value
	for _, operand := range a.operands {
		operands = append(operands, operand(j))
	}
	visit(j, a.address(j), operands)
}

// updated returns what a lane makes of an old value, which it keeps as its result.
func (g *gang) updated(a atomicAccess, j, old *ir.Value, operands []*ir.Value) *ir.Value {
	g.keep(a, j, old)
	if a.t.IsFloat() {
		return g.Op(a.AtomicOp(), old, operands[0])
	}
	return g.Updated(a.Instr, old, operands)
}

func (g *gang) keep(a atomicAccess, j, old *ir.Value) {
	if a.old != nil {
		g.Store(ir.Whole, g.Index(a.old, j, a.size), g.Cast(a.t.Int(), old))
	}
}

// inOrder applies the lanes' updates to a value, one after the other.
func (g *gang) inOrder(a atomicAccess, initial *ir.Value) *ir.Value {
	value := g.NewCell("next", initial)
	g.eachUpdate(a, func(j, _ *ir.Value, operands []*ir.Value) { value.Set(g.updated(a, j, value.Get(), operands)) })
	return value.Get()
}

func (g *gang) updatePlainly(a atomicAccess) {
	in := ir.Attrs{Root: a.Root}
	if a.isUniform() {
		g.Emit(ir.Store, nil, in, a.base, g.inOrder(a, g.Value(ir.Load, a.t, in, a.base)))
		return
	}
	g.eachUpdateUnrolled(a, func(j, p *ir.Value, operands []*ir.Value) {
		g.Emit(ir.Store, nil, in, p, g.updated(a, j, g.Value(ir.Load, a.t, in, p), operands))
	})
}

func (g *gang) updateAtomically(a atomicAccess) {
	switch together := a.isUniform() && g.width > 1 && !a.once; {
	case together && a.Op == ir.AtomicAdd:
		before := g.Value(a.Op, a.t, ir.Attrs{Root: a.Root}, a.base, g.inOrder(a, g.Const(a.t, 0)))
		g.Store(ir.Whole, a.old, g.Op(ir.Add, g.Load(a.t.Times(g.width), ir.Whole, a.old), g.Splat(before, g.width)))
	case together && a.Op != ir.AtomicLoad:
		g.exchange(a.t, a.base, func(seen *ir.Value) *ir.Value { return g.inOrder(a, seen) })
	default:
		g.eachUpdate(a, func(j, p *ir.Value, operands []*ir.Value) {
			if a.Op == ir.AtomicUpdate {
				g.exchange(a.t, p, func(seen *ir.Value) *ir.Value { return g.updated(a, j, seen, operands) })
			} else {
				g.keep(a, j, g.Value(a.Op, a.t, ir.Attrs{Root: a.Root}, append([]*ir.Value{p}, operands...)...))
			}
		})
	}
}

// exchange replaces what p points to with what update makes of it, unless that is the same.
func (g *gang) exchange(t ir.Type, p *ir.Value, update func(seen *ir.Value) *ir.Value) {
	g.Block(nil, func(done *ir.Instr) {
		g.Loop([]*ir.Value{g.Value(ir.AtomicLoad, t.Int(), ir.Attrs{}, p)}, func(seen []*ir.Value) []*ir.Value {
			next := g.Cast(t.Int(), update(g.Cast(t, seen[0])))
			g.BrIf(g.Op(ir.Eq, next, seen[0]), done)
			found := g.Value(ir.AtomicCAS, t.Int(), ir.Attrs{}, p, seen[0], next)
			g.BrIf(g.Op(ir.Eq, found, seen[0]), done)
			return []*ir.Value{found}
		})
	})
}
