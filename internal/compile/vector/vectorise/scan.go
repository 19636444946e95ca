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

// scan stops at the very iteration whose guard fails. The tail reads past its end, or leaves that to the loop itself if it would leave a page.
func (g *gang) scan(reached ir.Cell, end *ir.Value, tail bool, totals []*total) {
	g.eachGang(reached, end, tail, func() {}, func() {
		s, x, body := scanner{g, map[*ir.Value]*ir.Value{}}, g.thread[0], versioning.PerGang(g.version.Func)
		run, stop := g.Int(-1<<g.width^-1), g.Int(0)
		if tail {
			run = g.Op(ir.ShrU, run, g.OpConst(ir.MaxS, g.Op(ir.Sub, g.OpConst(ir.Add, x, int64(g.width)), end), 0))
		}
		for _, in := range body {
			switch g.Pos = in.Pos; {
			case in.Op == ir.Guard:
				stop = g.Op(ir.Or, stop, s.bits(in.Args[0], false))
			case in.Op == ir.Load && !g.Of(in.Result()).Uniform():
				s.load(in, tail)
			case in.Op == ir.Poll, in.Removable() && !g.Of(in.Result()).Varying:
				g.region([]*ir.Instr{in})
			}
		}
		count := func(iterations *ir.Value) {
			for _, in := range body {
				if in.Op == ir.Reduce {
					t := totals[in.Imm]
					t.value.Apply(ir.Add, g.Resize(t.Type, g.Op(ir.Popcount, g.Op(ir.And, s.bits(loops.Counts(in)), iterations))))
				}
			}
		}
		stop = g.Op(ir.And, stop, run)
		for _, in := range body {
			if in.Op == ir.Reduce {
				s.bits(loops.Counts(in)) // for both ways
			}
		}
		g.If(g.OpConst(ir.Ne, stop, 0), func() {
			count(g.Op(ir.And, g.OpConst(ir.Sub, stop, 1), g.OpConst(ir.Xor, stop, -1)))
			g.Br(g.done, g.Op(ir.Add, x, g.Op(ir.Ctz, stop)))
		})
		count(run)
	}, func() {})
}

func (s scanner) load(in *ir.Instr, tail bool) {
	const pageSize = 4096
	op, p := ir.Load, s.accessOf(in).base
	if tail {
		within := s.OpConst(ir.And, s.Convert(ir.Bitcast, ir.I64, p), pageSize-1)
		s.BrIf(s.Op(ir.Unlikely, s.Op(ir.LtS, s.Int(pageSize-int64(s.width)), within)), s.done, s.thread[0])
		op = ir.LoadPage
	}
	s.made[in.Result()] = s.Value(op, ir.I8.Times(s.width), ir.Attrs{Root: in.Root}, p)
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
