package legalise

// What each instruction becomes, in parts.

import "github.com/throng/throng/internal/ir"

// build returns part k of an instruction's result.
func (s *splitter) build(in *ir.Instr, k int) *ir.Value {
	v := in.Result()
	t := s.partType(v.Type, s.widths.Get(v))
	switch op := in.Op; {
	case op.Is(ir.Reads):
		return s.load(in, t, k)
	case op == ir.Splat && t.IsBool():
		return s.splatBool(s.Get(in.Args[0]), t)
	case op == ir.Splat:
		return s.Splat(s.Get(in.Args[0]), t.Lanes())
	case op == ir.Constants:
		lanes := in.Pattern()[k*t.Lanes():]
		return s.Constants(t, func(j int) int64 { return int64(lanes[j]) })
	case op == ir.Ramp:
		start, first := s.Get(in.Args[0]), int64(k*t.Lanes())*in.Imm
		if start.IsConst {
			return s.Ramp(s.Const(start.Type, start.Bits+first), in.Imm, t.Lanes())
		}
		return s.Op(ir.Add, s.Splat(start, t.Lanes()), s.Ramp(s.Const(start.Type, first), in.Imm, t.Lanes()))
	case op.Is(ir.Conversion) && in.Args[0].Type.Bits() != t.Bits():
		return s.resize(in, t, k)
	case s.movesParts(in):
		return s.movedPart(in, k)
	case op == ir.Select:
		return s.selection(s.mask(in.Args[0], t, k), s.part(in.Args[1], k), s.part(in.Args[2], k))
	}
	args := make([]*ir.Value, len(in.Args))
	for i, a := range in.Args {
		switch {
		case !a.Type.IsVector():
			args[i] = s.Get(a)
		case a.Type.Elem() == ir.Bool:
			args[i] = s.mask(a, s.widths.Get(v), k)
		default:
			args[i] = s.part(a, k)
		}
	}
	return s.Value(in.Op, t, in.Attrs, args...)
}

// resize converts to elements of twice or half the width.
func (s *splitter) resize(in *ir.Instr, t ir.Type, k int) *ir.Value {
	x := in.Args[0]
	from := s.partType(x.Type, ir.Void)
	switch {
	case from.Lanes() >= t.Lanes():
		return s.Convert(in.Op, t, s.lowOrHigh(s.part(x, k*t.Lanes()/from.Lanes()), t, k))
	case in.Op != ir.Wrap:
		half := t.Times(from.Lanes())
		return s.Concat(s.Convert(in.Op, half, s.part(x, 2*k)), s.Convert(in.Op, half, s.part(x, 2*k+1)))
	case t.Bits() < 32 && s.target.IsAVX():
		return s.Cast(t, s.packAll([]*ir.Value{s.part(x, 2*k), s.part(x, 2*k+1)}, t.Elem().Size(), false))
	case x.Op() == ir.ShrU && x.Arg(1).Is(t.Bits()):
		return s.alternate(t, s.part(x.Arg(0), 2*k), s.part(x.Arg(0), 2*k+1), [2]int{1, 1})
	}
	return s.alternate(t, s.part(x, 2*k), s.part(x, 2*k+1), [2]int{})
}

// whole builds an instruction that needs all the parts of its operands at once.
func (s *splitter) whole(in *ir.Instr) {
	switch in.Op {
	case ir.Any:
		s.Set(in.Result(), s.anyLane(in.Args[0]))
	case ir.MaskBits:
		s.Set(in.Result(), s.maskBits(in.Args[0]))
	case ir.MatchBytes:
		s.Set(in.Result(), s.matchBytes(in))
	case ir.Spill:
		s.Set(in.Result(), s.Spill(s.flatten(in.Args)...))
	case ir.Extract:
		s.Set(in.Result(), s.extract(in.Args[0], s.Get(in.Args[1])))
	case ir.Gather:
		s.parts.Set(in.Result(), s.gatherNearby(in))
	case ir.GatherBelow:
		s.parts.Set(in.Result(), s.gatherBelow(in))
	case ir.LoadMasked:
		s.parts.Set(in.Result(), s.loadMasked(in))
	case ir.StoreMasked:
		s.storeMasked(in)
	case ir.StoreFields:
		s.storeFields(in)
	default:
		s.storeAll(in)
	}
}

func (s *splitter) extract(v, lane *ir.Value) *ir.Value {
	switch n := int64(s.partType(v.Type, ir.Void).Lanes()); {
	case v.Op() == ir.Spill:
		return s.Extract(s.Get(v), lane)
	case lane.IsConst && lane.Bits%n == 0:
		return s.Extract(s.part(v, int(lane.Bits/n)), s.Int(0))
	}
	return s.Extract(s.Spill(s.all(v)...), lane)
}
