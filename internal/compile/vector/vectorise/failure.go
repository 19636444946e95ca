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
	var failing, fails *ir.Value
	if g.Of(c).Varying {
		failing = g.where(c, false)
		fails = g.Any(failing)
	} else {
		fails = g.Op(ir.Not, g.get(c))
	}
	g.If(g.Op(ir.Unlikely, fails), func() {
		if in.Op == ir.Guard {
			g.Br(g.done, g.thread[0])
			return
		}
		var j *ir.Value
		if failing != nil {
			j = g.firstLane(failing)
		} else {
			j = g.endLane(c.Def != nil && slices.ContainsFunc(c.Def.Args, func(v *ir.Value) bool { return v.Op() == ir.Lane && v.Def.Imm == 1 }))
		}
		failure := []*ir.Value{g.Int(int64(len(g.kernel.Checks))), g.Op(ir.Add, g.thread[0], j), g.Int(0), g.Int(0)}
		for i, a := range in.Args[1:] {
			failure[2+i] = g.Resize(ir.I64, g.lanesOf(a)(j))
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

func (g *gang) poll() { g.BrIf(Ended(g.Builder, g.launch), g.done, g.Int(Failed)) }
