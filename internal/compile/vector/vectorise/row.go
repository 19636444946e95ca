package vectorise

// The loop over the gangs of a row.

import (
	"slices"

	"github.com/throng/throng/internal/compile/vector/versioning"
	"github.com/throng/throng/internal/ir"
)

// A rowLoop is what one of its iterations knows.
type rowLoop struct {
	end     *ir.Value
	step    ir.Cell // to the next gang
	busy    ir.Cell // see markBusy
	aligned bool    // a store has been chosen for gangs to align themselves to
}

// row runs a version's body, or what is left of that for each row, as Instance.Row does.
func (g *gang) row(body []*ir.Instr, end *ir.Value) *ir.Value {
	return g.Block([]ir.Type{ir.I64}, func(done *ir.Instr) {
		failure := g.Block(failureTypes, func(failed *ir.Instr) {
			g.done, g.failed = done, failed
			g.gangs(body, end)
		})
		g.Pos = nil
		g.report(failure, g.thread[1], g.thread[2])
		g.Br(done, g.Int(Failed))
	})[0]
}

func (g *gang) gangs(body []*ir.Instr, end *ir.Value) {
	width, span := int64(g.width), slices.IndexFunc(body, func(in *ir.Instr) bool { return in.Op == ir.Span })
	shortest := versioning.Shortest(g.version.Func, g.width)
	masked := span < 0 || shortest < width
	if span >= 0 {
		if g.region(body[:span]); g.Dead() {
			return
		}
		x := g.thread[0]
		if length := g.get(body[span].Args[0]); !length.Is(versioning.Endless) {
			end = g.Op(ir.Add, x, g.Op(ir.MinS, g.Op(ir.Sub, end, x), length))
		}
		g.BrIf(g.OpConst(ir.LtS, g.Op(ir.Sub, end, x), shortest), g.done, x)
		if align := int64(g.version.Align); align > 1 {
			g.BrIf(g.OpConst(ir.Ne, g.OpConst(ir.And, x, align-1), 0), g.done, x)
		}
	}
	lastFull := g.OpConst(ir.Sub, end, width)
	iteration := func(x *ir.Value) (next *ir.Value) {
		g.thread[0], g.loop = named(x, "x"), &rowLoop{end: end, step: g.NewCell("step", g.Int(width)), busy: g.NewCell("busy", g.Bool(false))}
		if masked && width > 1 {
			left := g.Convert(ir.Wrap, ir.I32, g.OpConst(ir.MinS, g.Op(ir.Sub, end, x), width))
			g.mask = named(g.Op(ir.LtS, g.Ramp(g.Const(ir.I32, 0), 1, g.width), g.Splat(left, g.width)), "mask")
		}
		g.region(body[span+1:])
		if g.Pos = nil; g.version.SkipIdle {
			g.BrIf(g.Op(ir.Not, g.loop.busy.Get()), g.done, end)
		}
		return g.Op(ir.Add, x, g.loop.step.Get())
	}
	if g.isWholeRow() || g.Op(ir.Sub, end, g.thread[0]).Is(width) {
		g.Br(g.done, iteration(g.thread[0]))
		return
	}
	g.Loop([]*ir.Value{g.thread[0]}, func(x []*ir.Value) []*ir.Value {
		next := iteration(x[0])
		switch {
		case masked:
			g.BrIf(g.Op(ir.LeS, end, next), g.done, end)
		case !g.version.Overlap:
			g.BrIf(g.Op(ir.LtS, lastFull, next), g.done, next)
		default:
			return g.Choose(g.Op(ir.Unlikely, g.Op(ir.LtS, lastFull, next)), []ir.Type{ir.I64}, func() []*ir.Value {
				g.BrIf(g.Op(ir.LeS, end, next), g.done, end)
				return []*ir.Value{lastFull}
			}, func() []*ir.Value { return []*ir.Value{next} })
		}
		return []*ir.Value{next}
	})
}

// isWholeRow reports whether one full gang is a row of a group, so that there is no loop.
func (g *gang) isWholeRow() bool {
	return g.kernel.Facts.Group[0] == int64(g.width) && versioning.SpanOf(g.version.Func) >= 0
}

// markBusy notes that a gang does something that depends on which threads it has.
func (g *gang) markBusy(in *ir.Instr) {
	own := slices.ContainsFunc(in.Args, func(v *ir.Value) bool { return !g.Of(v).Uniform() })
	switch op := in.Op; {
	case !g.version.SkipIdle || g.loop == nil:
	case op == ir.Check, op == ir.Guard, op == ir.Record, op.IsAtomic(), own && (op == ir.If || op.IsWrite()):
		g.loop.busy.Set(g.Bool(true))
	}
}
