package vectorise

// Scans, which have a byte for each iteration in a vector, and a bit for each in a word: see loops.IsScan.

import (
	"github.com/throng/throng/internal/compile/vector/loops"
	"github.com/throng/throng/internal/compile/vector/versioning"
	"github.com/throng/throng/internal/ir"
)

type scanner struct {
	*gang
	made map[*ir.Value]*ir.Value
}

// scan stops at the very iteration whose guard fails, and then leaves for the call's end.
func (g *gang) scan(reached ir.Cell, end *ir.Value, tail bool, totals []*total) {
	stopped := g.done
	g.eachGang(reached, end, tail, func() {}, func() {
		s, x, body := scanner{g, map[*ir.Value]*ir.Value{}}, g.thread[0], versioning.PerGang(g.version.Func)
		var loads []*ir.Instr
		for _, in := range body {
			switch g.Pos = in.Pos; {
			case in.Op == ir.Load && !g.Of(in.Result()).Uniform():
				loads = append(loads, in)
			case in.Op == ir.Poll, in.Removable() && !g.Of(in.Result()).Varying:
				g.region([]*ir.Instr{in})
			}
		}
		run, back, op := g.Int(-1), g.Int(0), ir.Load
		if tail {
			spare := g.Op(ir.Sub, g.OpConst(ir.Add, x, int64(g.width)), end)
			back, op = s.retreat(loads, spare), ir.LoadPage
			run = g.Op(ir.Shl, g.Op(ir.ShrU, run, spare), back)
		}
		for _, in := range loads {
			g.Pos = in.Pos
			s.made[in.Result()] = g.Value(op, ir.I8.Times(g.width), ir.Attrs{Root: in.Root}, g.Index(g.accessOf(in).base, g.Op(ir.Sub, g.Int(0), back), 1))
		}
		stop, counted := g.Int(0), map[*ir.Instr]*ir.Value{}
		for _, in := range body {
			switch g.Pos = in.Pos; in.Op {
			case ir.Guard:
				stop = g.Op(ir.Or, stop, g.Op(ir.And, s.bits(in.Args[0], false), run))
			case ir.Reduce:
				counted[in] = g.Op(ir.And, s.bits(loops.Counts(in)), run)
			}
		}
		count := func(iterations *ir.Value) {
			for _, in := range body {
				if counted[in] != nil {
					t := totals[in.Imm]
					t.value.Apply(ir.Add, g.Resize(t.Type, g.Op(ir.Popcount, g.Op(ir.And, counted[in], iterations))))
				}
			}
		}
		g.If(g.OpConst(ir.Ne, stop, 0), func() {
			count(g.Op(ir.And, g.OpConst(ir.Sub, stop, 1), g.OpConst(ir.Xor, stop, -1)))
			reached.Set(g.Op(ir.Add, g.Op(ir.Sub, x, back), g.Op(ir.Ctz, stop)))
			g.Br(stopped, reached.Get())
		})
		count(g.Int(-1))
		if tail {
			g.Br(g.done, end)
		}
	}, func() {})
}

// retreat returns how many bytes earlier the tail's loads must start. They go past its end by some spare bytes, unless
// one would reach another page. Then they go before its start, and if that would too, the loop itself must do the work.
func (s scanner) retreat(loads []*ir.Instr, spare *ir.Value) *ir.Value {
	const pageSize = 4096
	strays := func(from int64) *ir.Value {
		changed := s.Int(0)
		for _, in := range loads {
			p := s.OpConst(ir.Add, s.Convert(ir.Bitcast, ir.I64, s.accessOf(in).base), from)
			changed = s.Op(ir.Or, changed, s.Op(ir.Xor, p, s.Op(ir.Sub, p, spare)))
		}
		return s.Op(ir.LeU, s.Int(pageSize), changed)
	}
	return s.Choose(s.Op(ir.Unlikely, strays(int64(s.width-1))), []ir.Type{ir.I64}, func() []*ir.Value {
		s.BrIf(strays(0), s.done, s.thread[0])
		return []*ir.Value{spare}
	}, func() []*ir.Value { return []*ir.Value{s.Int(0)} })[0]
}

func (s scanner) bytes(v *ir.Value) *ir.Value {
	switch {
	case s.made[v] != nil:
	case v.IsConst:
		return s.Const(ir.I8.Times(s.width), v.Bits)
	case s.Of(v).Uniform():
		s.made[v] = s.Cast(ir.I8, s.Splat(s.OpConst(ir.Mul, s.Resize(ir.I32, s.get(v)), 0x01010101), s.width/4))
	case v.Op().Is(ir.Conversion):
		s.made[v] = s.bytes(v.Arg(0))
	default:
		s.made[v] = s.Op(v.Op(), s.bytes(v.Arg(0)), s.bytes(v.Arg(1)))
	}
	return s.made[v]
}

// bits returns the iterations in which a condition has some truth, and anything past the last.
func (s scanner) bits(c *ir.Value, truth bool) *ir.Value {
	switch op := c.Op(); {
	case s.made[c] != nil:
	case s.Of(c).Uniform():
		s.made[c] = s.Op(ir.Select, s.get(c), s.Int(-1), s.Int(0))
	case op == ir.Not:
		return s.bits(c.Arg(0), !truth)
	case op.IsCompare():
		s.made[c] = s.compare(op.WithSign(), s.bytes(c.Arg(0)), s.bytes(c.Arg(1)))
	default:
		s.made[c] = s.Op(op, s.bits(c.Arg(0), true), s.bits(c.Arg(1), true))
	}
	if !truth {
		return s.OpConst(ir.Xor, s.made[c], -1)
	}
	return s.made[c]
}

// compare takes bytes to have no sign.
func (s scanner) compare(op ir.Op, x, y *ir.Value) *ir.Value {
	switch op {
	case ir.Ne, ir.LeS:
		return s.OpConst(ir.Xor, s.compare(op.Negated(), y, x), -1)
	case ir.LtS:
		x, y = s.OpConst(ir.Xor, x, -128), s.OpConst(ir.Xor, y, -128)
	}
	return s.Value(ir.MatchBytes, ir.I64, ir.Attrs{Imm: int64(op)}, x, y)
}
