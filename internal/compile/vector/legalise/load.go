package legalise

// Loads, in parts.

import (
	"github.com/throng/throng/internal/ir"
)

const pageSize = 4096

// plain returns an access's attributes without those of its own operation.
func plain(in *ir.Instr) ir.Attrs { return ir.Attrs{Root: in.Root, Narrow: in.Narrow} }

func (s *splitter) load(in *ir.Instr, t ir.Type, k int) *ir.Value {
	p, first := s.Get(in.Args[0]), int64(k*t.Lanes())
	if isPatterned(in) {
		if v := s.loadPattern(in, t, k); v != nil {
			return v
		}
	}
	switch in.Op {
	case ir.Gather:
		return s.gather(in, t, k)
	case ir.LoadStrided:
		return s.Value(in.Op, t, in.Attrs, s.Offset(p, first*in.Imm))
	case ir.LoadMasked:
		return s.Value(in.Op, t, in.Attrs, s.Offset(p, first*in.AccessSize()), s.mask(in.Args[1], t, k))
	}
	return s.Value(in.Op, t, in.Attrs, s.Offset(p, first*in.AccessSize()))
}

// inPage reports whether some bytes are in one page, so that all can be read if one can.
func (s *splitter) inPage(p *ir.Value, bytes int64) *ir.Value {
	return s.OpConst(ir.LeU, s.OpConst(ir.And, s.Convert(ir.Bitcast, ir.I64, p), pageSize-1), pageSize-bytes)
}

// loadMasked is for a target that has no such instruction. It returns all the parts.
func (s *splitter) loadMasked(in *ir.Instr) []*ir.Value {
	p, size, whole := s.Get(in.Args[0]), in.AccessSize(), in.Result().Type
	return s.Block(s.flatTypes(in), func(done *ir.Instr) {
		s.Block(nil, func(risky *ir.Instr) {
			s.BrIf(s.Op(ir.Unlikely, s.Op(ir.Not, s.inPage(p, size*int64(whole.Lanes())))), risky)
			s.BrIf(s.Op(ir.Unlikely, s.Op(ir.Not, s.anyLane(in.Args[1]))), risky)
			s.Br(done, s.eachPart(in, func(t ir.Type, k int) *ir.Value {
				return s.Value(ir.LoadPage, t, in.Attrs, s.Offset(p, int64(k*t.Lanes())*size))
			})...)
		})
		lanes := s.Value(ir.Alloc, ir.Ptr, ir.Attrs{Imm: whole.Size(), Sym: "lanes"})
		s.SetFields(lanes, 0, s.eachPart(in, func(t ir.Type, _ int) *ir.Value { return s.Const(t, 0) })...)
		s.EachBit(s.maskBits(in.Args[1]), func(j *ir.Value) {
			s.Store(ir.Whole, s.Index(lanes, j, whole.Elem().Size()), s.Value(ir.Load, whole.Elem(), in.Attrs, s.Index(p, j, size)))
		})
		s.Br(done, s.eachPart(in, func(t ir.Type, k int) *ir.Value { return s.Field(t, lanes, int64(k)*t.Size()) })...)
	})
}

// indices returns the parts of a gather's index that go with part k of its result.
func (s *splitter) indices(in *ir.Instr, t ir.Type, k int) []*ir.Value {
	index := in.Args[1]
	if n := s.partType(index.Type, ir.Void).Lanes(); n >= t.Lanes() {
		return []*ir.Value{s.lowOrHigh(s.part(index, k*t.Lanes()/n), t, k)}
	}
	return []*ir.Value{s.part(index, 2*k), s.part(index, 2*k+1)}
}

func (s *splitter) gather(in *ir.Instr, t ir.Type, k int) *ir.Value {
	attrs := plain(in)
	attrs.Imm = in.Imm
	return s.Value(ir.Gather, t, attrs, s.Get(in.Args[0]), s.Spill(s.indices(in, t, k)...))
}
