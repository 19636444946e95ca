package vectorise

// Checks, guards and polls: the ways in which a gang ends early.

import (
	"slices"

	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/ir"
)

// A failure is the number of a check, the x of a thread, and what the message mentions.
var failureTypes = []ir.Type{ir.I64, ir.I64, ir.I64, ir.I64}

// require leaves unless c holds. A guard of scalars that are computed just here becomes a branch for each.
func (g *gang) require(in *ir.Instr, c *ir.Value, nesting int) {
	const maxNesting = 3
	if op := c.Op(); in.Op == ir.Guard && (op == ir.And || op == ir.Or) && g.Of(c).Uniform() && g.depths.Get(c) == g.depth() && nesting < maxNesting {
		if op == ir.Or {
			g.When(g.Op(ir.Not, g.get(c.Arg(0))), func() { g.require(in, c.Arg(1), nesting+1) })
			return
		}
		g.require(in, c.Arg(0), nesting+1)
		g.require(in, c.Arg(1), nesting+1)
		return
	}
	switch {
	case !g.Of(c).Varying:
		last := c.Def != nil && slices.ContainsFunc(c.Def.Args, func(v *ir.Value) bool { return v.Op() == ir.Lane && v.Def.Imm == 1 })
		g.failIf(in, g.Op(ir.Not, g.get(c)), func() *ir.Value { return g.endLane(last) })
	case in.Op == ir.Guard:
		g.failIf(in, g.Any(g.Op(ir.And, g.active(), g.Op(ir.Not, g.guardEnds(in, c)))), nil)
	case g.isPatterned(c):
		ordered, below := g.atEnds(c)
		g.When(g.Op(ir.Unlikely, g.Op(ir.Not, g.Op(ir.And, ordered, below))), func() {
			g.failWhere(in, g.Op(c.Op().Negated(), g.vector(c.Arg(1)), g.fromFirst(c.Arg(0))))
		})
	default:
		g.failWhere(in, g.where(c, false))
	}
}

// guardEnds tests in scalars those of a guard's conditions that have patterns, and returns the lanes of the rest.
func (g *gang) guardEnds(guard *ir.Instr, c *ir.Value) *ir.Value {
	rest, seen := g.Const(ir.Bool.Times(g.width), 1), map[*ir.Value]bool{}
	var visit func(c *ir.Value)
	visit = func(c *ir.Value) {
		switch {
		case seen[c]:
		case c.Op() == ir.And && g.Of(c).Varying:
			visit(c.Arg(0))
			visit(c.Arg(1))
		case g.isPatterned(c):
			ordered, below := g.atEnds(c)
			g.failIf(guard, g.Op(ir.Not, ordered), nil)
			g.failIf(guard, g.Op(ir.Not, below), nil)
		default:
			rest = g.Op(ir.And, rest, g.vector(c))
		}
		seen[c] = true
	}
	visit(c)
	return rest
}

func (g *gang) failWhere(check *ir.Instr, failing *ir.Value) {
	g.failIf(check, g.Any(failing), func() *ir.Value { return g.firstLane(failing) })
}

// failIf gives the gang up, or for a check reports the failure of some lane.
func (g *gang) failIf(in *ir.Instr, fails *ir.Value, lane func() *ir.Value) {
	g.If(g.Op(ir.Unlikely, fails), func() {
		if in.Op == ir.Guard {
			g.Br(g.done, g.thread[0])
			return
		}
		j := lane()
		failure := []*ir.Value{g.Int(int64(len(g.kernel.Checks))), g.Op(ir.Add, g.thread[0], j), g.Int(0), g.Int(0)}
		for i, a := range in.Args[1:] {
			if g.Of(a).Varying && g.patternOf(a) != nil {
				failure[2+i] = g.Resize(ir.I64, g.spilled(g.fromFirst(a))(j))
			} else {
				failure[2+i] = g.Resize(ir.I64, g.lanesOf(a)(j))
			}
		}
		g.kernel.Checks = append(g.kernel.Checks, in)
		g.Br(g.failed, failure...)
	})
}

// report tells the host of a failure, unless the launch has ended already.
func (i *Instance) report(failure []*ir.Value, y, z *ir.Value) {
	was := i.Value(ir.AtomicCAS, ir.I64, ir.Attrs{}, i.Offset(i.launch, abi.Status), i.Int(abi.Running), i.Int(abi.Failed))
	i.When(i.OpConst(ir.Eq, was, abi.Running), func() {
		i.SetFields(i.launch, abi.Check, failure[0])
		i.SetFields(i.launch, abi.Thread, failure[1], y, z)
		i.SetFields(i.launch, abi.Mentioned, failure[2:]...)
	})
}

// Ended builds the test of whether a launch has failed or been interrupted.
func Ended(b *ir.Builder, launch *ir.Value) *ir.Value {
	status := b.Value(ir.AtomicLoad, ir.I64, ir.Attrs{}, b.Offset(launch, abi.Status))
	return b.Op(ir.Unlikely, b.OpConst(ir.Ne, status, abi.Running))
}

// poll has a loop's iterations merely stop, since the thread that has called it polls next.
func (g *gang) poll() {
	reached := g.Int(Failed)
	if g.ofLoop {
		reached = g.thread[0]
	}
	g.BrIf(Ended(g.Builder, g.launch), g.done, reached)
}
