package vectorise

// A locked instruction takes some twenty cycles, and far more if cores fight over
// its cache line. So atomics are as few as their results allow.

import "github.com/throng/throng/internal/ir"

// An atomicAccess is ready to be made lane by lane.
type atomicAccess struct {
	access
	t        ir.Type
	operands []lanes
	old      *ir.Value // an array for the results, or nil if nothing uses them
}

func (a atomicAccess) operandsAt(j *ir.Value) (values []*ir.Value) {
	for _, operand := range a.operands {
		values = append(values, operand(j))
	}
	return values
}

func (g *gang) atomic(in *ir.Instr) {
	a := atomicAccess{access: g.accessOf(in), t: in.Result().Type}
	for _, v := range in.Args[1:] {
		a.operands = append(a.operands, g.lanesOf(v))
	}
	all := a.t.Times(g.width)
	if g.version.Live.Used(in.Result()) {
		a.old = g.Value(ir.Alloc, ir.Ptr, ir.Attrs{Imm: all.Size(), Sym: "old"})
		g.Store(ir.Whole, a.old, g.Const(all, 0))
	}
	switch address, together := g.addresses(a.access), a.isUniform() && g.width > 1; {
	case in.Root.Space != ir.Global: // no other worker can see it
		g.eachLane(func(j *ir.Value) {
			old := g.Value(ir.Load, a.t, ir.Attrs{Root: in.Root}, address(j))
			g.Emit(ir.Store, nil, ir.Attrs{Root: in.Root}, address(j), g.Updated(in, old, a.operandsAt(j)))
			g.keep(a, j, old)
		})
	case together && in.Op == ir.AtomicAdd:
		g.addTogether(a)
	case together && in.Op != ir.AtomicLoad:
		g.exchange(a.t, a.base, func(seen *ir.Value) *ir.Value { return g.inOrder(a, seen) })
	default:
		g.eachLane(func(j *ir.Value) { g.keep(a, j, g.locked(a, address(j), a.operandsAt(j)...)) })
	}
	if a.old != nil {
		g.set(in.Result(), g.Load(all, ir.Whole, a.old))
	}
}

func (g *gang) keep(a atomicAccess, j, old *ir.Value) {
	if a.old != nil {
		g.Store(ir.Whole, g.Index(a.old, j, a.size), old)
	}
}

// locked makes one atomic access, and returns the old value if that is needed.
func (g *gang) locked(a atomicAccess, p *ir.Value, operands ...*ir.Value) *ir.Value {
	switch {
	case g.kernel.Scratch.Counters[a.Root]:
		g.addLater(p, operands[0])
		return nil
	case a.Op == ir.AtomicUpdate:
		return g.exchange(a.t, p, func(seen *ir.Value) *ir.Value { return g.Updated(a.Instr, seen, operands) })
	}
	return g.Value(a.Op, a.t, ir.Attrs{Root: a.Root}, append([]*ir.Value{p}, operands...)...)
}

// exchange replaces what p points to with what update makes of it, unless that is the same. It returns the old value.
func (g *gang) exchange(t ir.Type, p *ir.Value, update func(seen *ir.Value) *ir.Value) *ir.Value {
	return g.Block([]ir.Type{t}, func(done *ir.Instr) {
		g.Loop([]*ir.Value{g.Value(ir.AtomicLoad, t, ir.Attrs{}, p)}, func(seen []*ir.Value) []*ir.Value {
			next := update(seen[0])
			g.BrIf(g.Op(ir.Eq, next, seen[0]), done, seen[0])
			found := g.Value(ir.AtomicCAS, t, ir.Attrs{}, p, seen[0], next)
			g.BrIf(g.Op(ir.Eq, found, seen[0]), done, seen[0])
			return []*ir.Value{found}
		})
	})[0]
}

// inOrder applies the lanes' updates to a value, one after the other.
func (g *gang) inOrder(a atomicAccess, initial *ir.Value) *ir.Value {
	value := g.NewCell("next", initial)
	g.eachLane(func(j *ir.Value) {
		old := value.Get()
		g.keep(a, j, old)
		value.Set(g.Updated(a.Instr, old, a.operandsAt(j)))
	})
	return value.Get()
}

// addTogether makes one addition for a gang whose threads have one address.
func (g *gang) addTogether(a atomicAccess) {
	before := g.locked(a, a.base, g.inOrder(a, g.Const(a.t, 0)))
	if a.old != nil {
		g.Store(ir.Whole, a.old, g.Op(ir.Add, g.Load(a.t.Times(g.width), ir.Whole, a.old), g.Splat(before, g.width)))
	}
}
