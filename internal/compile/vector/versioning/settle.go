package versioning

// Comparisons, clamps and quotients that keep their outcome for a span.

import "github.com/throng/throng/internal/ir"

// settle makes an operation on x simple for the span, if it can.
func (s *splitter) settle(in *ir.Instr, at place) {
	switch op := in.Op; {
	case op == ir.Select:
		s.settleSelect(in, at)
	case len(in.Args) != 2 || !in.Args[0].Type.IsInt():
	case op.Is(ir.IntCompare) && !op.Is(ir.Unsigned) && !s.steers[in.Result()], op == ir.MinS, op == ir.MaxS:
		s.settleOrder(in, at)
	case op.Is(ir.Division), op == ir.ShrU, op == ir.And:
		s.settleQuotient(in, at)
	}
}

// settleOrder deals with comparisons of something that moves with x against something fixed.
func (s *splitter) settleOrder(in *ir.Instr, at place) {
	x, y := in.Args[0], in.Args[1]
	// A value that a loop sweeps past the threads, as j in j < i, meets them all.
	d, ok := s.difference(x, y, gapOf(in.Op), at)
	if !ok || d.stride == 0 || s.fix(x) == nil && s.fix(y) == nil {
		return
	}
	below := s.shifted(s.scaled(d, -1), -1) // at or above zero when d is not
	switch in.Op {
	case ir.MinS, ir.MaxS:
		moving := x
		if s.fix(x) != nil {
			moving = y
		}
		if (in.Op == ir.MinS) != (moving == x) {
			d = s.scaled(d, -1)
		}
		s.keepNatural(at, d)
		s.same[in.Result()] = moving
	case ir.Eq, ir.Ne:
		s.limit(at, s.Op(ir.MaxS, s.lasts(s.shifted(d, -1)), s.lasts(below)))
		s.fixed[in.Result()] = s.Bool(in.Op == ir.Ne)
	default:
		holds := s.lasts(d)
		s.limit(at, s.Op(ir.MaxS, holds, s.lasts(below)))
		s.fixed[in.Result()] = s.Op(ir.LtS, s.Int(0), holds)
	}
}

// settleSelect expects a clamp that is written with if to choose the side that moves with x.
func (s *splitter) settleSelect(in *ir.Instr, at place) {
	c := s.fix(in.Args[0])
	if c == nil || s.Of(in.Args[0]).Uniform() || !in.Result().Type.IsInt() {
		return
	}
	x, okX := s.boundsOf(in.Args[1], at)
	y, okY := s.boundsOf(in.Args[2], at)
	if !okX || !okY || x.stride == 0 && y.stride == 0 {
		return
	}
	// Of a reflected index and a plain one, expect the plain one.
	chosen := in.Args[2]
	if x.stride != 0 && (y.stride == 0 || x.stride > y.stride) {
		chosen, c = in.Args[1], s.Op(ir.Not, c)
	} else if x.stride == y.stride {
		return
	}
	s.require(at, s.Op(ir.Not, c))
	s.same[in.Result()] = chosen
}

// settleQuotient ends the span where i/w steps.
func (s *splitter) settleQuotient(in *ir.Instr, at place) {
	divisor := s.fix(in.Args[1])
	n, ok := s.boundsOf(in.Args[0], at)
	if divisor == nil || !ok || n.stride <= 0 || n.lo == nil || n.hi == nil {
		return
	}
	t, d := divisor.Type, s.long(divisor)
	switch {
	case in.Op == ir.ShrU && d.IsConst && d.Unsigned() < 30:
		d = s.Int(1 << d.Bits)
	case in.Op == ir.And && d.IsConst && d.Bits&(d.Bits+1) == 0:
		d = s.Int(d.Bits + 1)
	case in.Op == ir.ShrU || in.Op == ir.And:
		return
	}
	if d.IsConst && d.Bits < minPeriod*n.stride {
		return
	}
	// A dividend that does not reach a huge divisor has the quotient 0 either way.
	s.require(at, s.Op(ir.LtS, s.Int(0), d))
	d = s.OpConst(ir.MaxS, s.OpConst(ir.MinS, d, 1<<61), 1)
	quotient := s.Op(ir.DivU, s.Op(ir.Add, n.lo, s.OpConst(ir.Mul, s.start, n.stride)), d)
	taken := s.Op(ir.Mul, quotient, d)
	room := s.scaled(n, -1)
	room.lo = s.Op(ir.Add, room.lo, s.OpConst(ir.Sub, s.Op(ir.Add, taken, d), 1))
	s.keepNatural(at, n)
	s.keepNatural(at, room)
	if t == ir.I32 {
		quotient, taken = s.Convert(ir.Wrap, t, quotient), s.Convert(ir.Wrap, t, taken)
	}
	if in.Op == ir.RemS || in.Op == ir.RemU || in.Op == ir.And {
		s.wrapped[in.Result()] = taken
	} else {
		s.fixed[in.Result()] = quotient
	}
}

// minPeriod is the least constant divisor that leaves spans worth having.
const minPeriod = 256
