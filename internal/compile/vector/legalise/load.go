package legalise

// Loads, in parts.

import (
	"slices"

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
		return s.loadMasked(in, t, s.Offset(p, first*in.AccessSize()), s.mask(in.Args[1], t, k))
	}
	return s.Value(in.Op, t, in.Attrs, s.Offset(p, first*in.AccessSize()))
}

// inPage reports whether some bytes are in one page, so that all can be read if one can.
func (s *splitter) inPage(p *ir.Value, bytes int64) *ir.Value {
	return s.OpConst(ir.LeU, s.OpConst(ir.And, s.Convert(ir.Bitcast, ir.I64, p), pageSize-1), pageSize-bytes)
}

func (s *splitter) loadMasked(in *ir.Instr, t ir.Type, p, mask *ir.Value) *ir.Value {
	size := in.AccessSize()
	if s.target.HasMasked(size) {
		return s.Value(ir.LoadMasked, t, in.Attrs, p, mask)
	}
	harmless := s.Op(ir.And, s.Any(mask), s.inPage(p, size*int64(t.Lanes())))
	return s.Choose(s.Op(ir.Unlikely, s.Op(ir.Not, harmless)), []ir.Type{t}, func() []*ir.Value {
		lanes := s.Value(ir.Alloc, ir.Ptr, ir.Attrs{Imm: t.Size(), Sym: "lanes"})
		s.Store(ir.Whole, lanes, s.Const(t, 0))
		s.EachBit(s.Convert(ir.MaskBits, ir.I64, mask), func(j *ir.Value) {
			s.Store(ir.Whole, s.Index(lanes, j, t.Elem().Size()), s.Value(ir.Load, t.Elem(), in.Attrs, s.Index(p, j, size)))
		})
		return []*ir.Value{s.Load(t, ir.Whole, lanes)}
	}, func() []*ir.Value { return []*ir.Value{s.Value(ir.LoadPage, t, in.Attrs, p)} })[0]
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

// gatherNearby makes plain loads if the indices, which are i32s, turn out to be consecutive.
// Where the target has Lookup, any words of the vector that starts at the first will do.
func (s *splitter) gatherNearby(in *ir.Instr) []*ir.Value {
	t, size, indices := s.partType(in.Result().Type, ir.Void), in.AccessSize(), s.all(in.Args[1])
	n := s.count(in.Result().Type, ir.Void)
	each := func(part func(k int) *ir.Value) func() []*ir.Value {
		return func() (parts []*ir.Value) {
			for k := range n {
				parts = append(parts, part(k))
			}
			return parts
		}
	}
	gathers := each(func(k int) *ir.Value { return s.gather(in, t, k) })
	if !s.allows(nearbyOption) {
		return gathers()
	}
	lookup, near := s.target.IsAVX() && size == 4, s.Bool(true)
	var starts, distances []*ir.Value
	for _, index := range indices {
		first, lanes := s.Extract(index, s.Int(0)), index.Type.Lanes()
		start, distance := s.Index(s.Get(in.Args[0]), s.Resize(ir.I64, first), size), s.Op(ir.Sub, index, s.Splat(first, lanes))
		got, want := distance, s.Ramp(s.Const(ir.I32, 0), 1, lanes)
		if lookup {
			got, want, near = s.OpConst(ir.And, distance, -int64(lanes)), s.Const(index.Type, 0), s.Op(ir.And, near, s.inPage(start, t.Size()))
		}
		equal := s.every(s.Value(ir.Eq, s.target.MaskOf(index.Type), ir.Attrs{}, got, want))
		near = s.Op(ir.And, near, s.Op(ir.And, equal, s.OpConst(ir.LtS, first, 1<<30)))
		starts, distances = append(starts, start), append(distances, distance)
	}
	return s.Choose(near, slices.Repeat([]ir.Type{t}, n), each(func(k int) *ir.Value {
		if lookup {
			return s.Cast(t, s.Op(ir.Lookup, s.Value(ir.LoadPage, t.Int(), plain(in), starts[k]), distances[k]))
		}
		each := n / len(indices)
		return s.Value(ir.Load, t, plain(in), s.Offset(starts[k/each], int64(k%each*t.Lanes())*size))
	}), gathers)
}
