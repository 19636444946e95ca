package vectorise

// A lone thread's call of a loop whose iterations are lanes: see loops.Call.

import (
	"github.com/throng/throng/internal/compile/vector/loops"
	"github.com/throng/throng/internal/compile/vector/plan"
	"github.com/throng/throng/internal/compile/vector/versioning"
	"github.com/throng/throng/internal/ir"
)

func (g *gang) call(in *ir.Instr) {
	loop := g.version.Loops[in.Sym]
	var args []*ir.Value
	for _, a := range in.Args {
		args = append(args, g.get(a))
	}
	trips, params, keys := args[0], args[1:1+len(loop.Body.Params)], args[1+len(loop.Body.Params):]
	var totals []*total
	for _, reduction := range loop.Reductions {
		t := &total{Reduction: reduction}
		switch totals = append(totals, t); {
		case t.IsSearch():
			t.value, t.when, keys = g.NewCell("best", keys[0]), g.NewCell("when", g.Const(ir.I32, -1)), keys[1:]
		case loop.Scan:
			t.value = g.NewCell("count", g.Const(t.Type, 0))
		default:
			t.value = g.NewCell("total", loops.Identity(g.Builder, t.Op, t.Type.Times(g.kernel.Target.Lanes())))
		}
	}
	reached := g.NewCell("reached", g.Int(0))
	g.Block([]ir.Type{ir.I64}, func(done *ir.Instr) {
		for _, v := range []*plan.Version{loop.Main, loop.Tail} {
			if v == nil {
				continue
			}
			inner := g.iterations(loop, v, params, done)
			end := inner.spanOfLoop(trips)
			if g.Dead() {
				return
			} else if loop.Scan {
				inner.scan(reached, end, v == loop.Tail, totals)
			} else {
				inner.iterate(reached, end, v == loop.Tail, totals)
			}
		}
		g.Br(done, reached.Get())
	})
	results := []*ir.Value{reached.Get()}
	for _, t := range totals {
		if results = append(results, t.result(g.Instance)); t.IsSearch() {
			results = append(results, t.when.Get())
		}
	}
	for i, v := range in.Results {
		g.set(v, results[i])
	}
}

// iterations returns a gang for a version of a loop.
func (g *gang) iterations(loop *plan.Loop, v *plan.Version, params []*ir.Value, done *ir.Instr) *gang {
	i := *g.Instance
	i.version, i.params, i.roots = v, params, map[*ir.Root]*ir.Value{}
	for _, root := range v.Roots {
		if i.roots[root] = g.roots[loop.Roots[root]]; loop.Roots[root].Space != ir.Global {
			i.roots[root] = g.Offset(g.scratch, g.kernel.Scratch.Offset(loop.Roots[root], 1))
		}
	}
	inner := i.newGang(g.Int(0), g.Int(0), g.Int(1), g.Int(0))
	inner.done, inner.ofLoop = done, true
	return inner
}

// spanOfLoop returns how many iterations, from the first, are to run.
func (g *gang) spanOfLoop(trips *ir.Value) *ir.Value {
	span := versioning.SpanOf(g.version.Func)
	if g.region(g.version.Body[:span]); g.Dead() || g.version.Body[span].Args[0].Is(versioning.Endless) {
		return trips
	}
	return g.Op(ir.MinS, trips, g.get(g.version.Body[span].Args[0]))
}

// eachGang builds the loop over those from an iteration up to end, of which only the tail's last may have idle lanes.
// It runs if there are any, between before and after.
func (g *gang) eachGang(reached ir.Cell, end *ir.Value, tail bool, before, body, after func()) {
	width, last := int64(g.width), g.OpConst(ir.Sub, end, int64(g.width))
	if tail {
		last = g.OpConst(ir.Sub, end, 1)
	}
	g.When(g.Op(ir.LeS, reached.Get(), last), func() {
		before()
		reached.Set(g.Block([]ir.Type{ir.I64}, func(done *ir.Instr) {
			one := func(x *ir.Value) *ir.Value {
				g.thread[0], g.done, g.loop = x, done, &rowLoop{}
				body()
				next := g.OpConst(ir.Add, x, width)
				if tail {
					g.BrIf(g.Op(ir.LtS, last, next), done, end)
				} else {
					g.BrIf(g.Op(ir.LtS, last, next), done, next)
				}
				return next
			}
			if last.IsConst && last.Bits < width && !tail {
				one(g.Int(0))
				return
			}
			g.Loop([]*ir.Value{reached.Get()}, func(x []*ir.Value) []*ir.Value { return []*ir.Value{one(named(x[0], "k"))} })
		})[0])
		after()
	})
}

func (g *gang) iterate(reached ir.Cell, end *ir.Value, tail bool, totals []*total) {
	g.eachGang(reached, end, tail, func() { g.beginReductions(totals, tail) }, func() {
		if tail {
			left := g.Resize(ir.I32, g.Op(ir.Sub, end, g.thread[0]))
			g.mask = named(g.Op(ir.LtS, g.Ramp(g.Const(ir.I32, 0), 1, g.width), g.Splat(left, g.width)), "mask")
		}
		g.region(versioning.PerGang(g.version.Func))
	}, func() {
		g.mask = nil
		g.endReductions()
	})
}
