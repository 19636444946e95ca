package legalise

// Stores, in parts.

import (
	"slices"

	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

func (s *splitter) store(in *ir.Instr) {
	p, parts, size := s.Get(in.Args[0]), s.all(in.Args[1]), in.AccessSize()
	t := parts[0].Type
	bytes, ratio := size*int64(t.Lanes()), int(t.Elem().Size()/size)
	if in.Op == ir.Store && ratio > 1 && len(parts)%ratio == 0 && s.target.IsAVX() {
		for k, v := range s.truncate(in.Args[1], size) {
			s.Emit(ir.Store, nil, ir.Attrs{Root: in.Root}, s.Offset(p, int64(k*ratio)*bytes), v)
		}
		return
	}
	for k, part := range parts {
		switch at := s.Offset(p, int64(k)*bytes); {
		case in.Op == ir.StoreMasked:
			s.storeMasked(in, at, part, s.mask(in.Args[2], t, k))
		case in.Op == ir.StoreStream && s.target.IsAVX():
			s.Emit(in.Op, nil, in.Attrs, at, part)
		default:
			s.storePart(in, at, part)
		}
	}
}

// truncate returns registers that hold the low bytes of a vector's lanes, side by side. If they do not fill one, they repeat.
func (s *splitter) truncate(v *ir.Value, size int64) (registers []*ir.Value) {
	parts, ratio := s.all(v), int(v.Type.Elem().Size()/size)
	if ratio == 1 {
		return parts
	}
	for some := range slices.Chunk(slices.Repeat(parts, max(ratio/len(parts), 1)), ratio) {
		if s.target.IsAVX() {
			registers = append(registers, s.packAll(some, size))
			continue
		}
		for len(some) > 1 {
			t := some[0].Type
			some = append(some[2:], s.alternate(t.As(bySize[t.Elem().Size()/2]), some[0], some[1], [2]int{}))
		}
		registers = append(registers, some[0])
	}
	return registers
}

// packAll makes one register of the low bytes of several.
func (s *splitter) packAll(parts []*ir.Value, size int64) *ir.Value {
	packed := slices.Clone(parts)
	for i, part := range parts {
		packed[i] = s.OpConst(ir.And, part, 1<<(8*size)-1)
	}
	for len(packed) > 1 {
		packed = append(packed[2:], s.pack(packed[0], packed[1]))
	}
	return s.collect(packed[0], len(parts))
}

func (s *splitter) storePart(in *ir.Instr, p, v *ir.Value) {
	size := in.AccessSize()
	if size == v.Type.Elem().Size() || s.target.ISA != target.AVX2 {
		s.Emit(ir.Store, nil, in.Attrs, p, v)
		return
	}
	packed := s.OpConst(ir.And, v, 1<<(8*size)-1)
	if packed = s.pack(s.Half(packed, 0), s.Half(packed, 1)); packed.Type.Elem().Size() > size {
		packed = s.pack(packed, packed)
	}
	s.storeBytes(in, p, packed, extent{0, int(size) * v.Type.Lanes()})
}

func (s *splitter) storeMasked(in *ir.Instr, p, v, mask *ir.Value) {
	some := func() { s.Emit(ir.StoreMasked, nil, in.Attrs, p, v, mask) }
	switch size := in.AccessSize(); {
	case s.target.ISA == target.AVX512:
		some()
		return
	case !s.target.HasMasked(size):
		some = func() {
			lanes := s.Spill(v)
			s.EachBit(s.Convert(ir.MaskBits, ir.I64, mask), func(j *ir.Value) { s.Emit(ir.Store, nil, in.Attrs, s.Index(p, j, size), s.Extract(lanes, j)) })
		}
	}
	// AVX2's own instruction is slow on some processors.
	s.IfElse(s.every(mask), func() { s.storePart(in, p, v) }, some)
}
