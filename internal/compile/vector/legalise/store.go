package legalise

// Stores, in parts.

import (
	"slices"

	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

// storeAll writes every lane.
func (s *splitter) storeAll(in *ir.Instr) {
	p, parts, size := s.Get(in.Args[0]), s.all(in.Args[1]), in.AccessSize()
	t := parts[0].Type
	bytes, ratio := size*int64(t.Lanes()), int(t.Elem().Size()/size)
	if ratio > 1 && len(parts)%ratio == 0 && s.target.IsAVX() {
		for k, v := range s.truncate(in.Args[1], in) {
			s.Emit(ir.Store, nil, ir.Attrs{Root: in.Root}, s.Offset(p, int64(k*ratio)*bytes), v)
		}
		return
	}
	for k, part := range parts {
		if at := s.Offset(p, int64(k)*bytes); in.Op == ir.StoreStream && s.target.IsAVX() {
			s.Emit(in.Op, nil, in.Attrs, at, part)
		} else {
			s.storePart(in, at, part)
		}
	}
}

// truncate returns registers that hold a vector's lanes as a store would, side by side. If they do not fill one, they repeat.
func (s *splitter) truncate(v *ir.Value, store *ir.Instr) (registers []*ir.Value) {
	size := store.AccessSize()
	parts, ratio := s.all(v), int(v.Type.Elem().Size()/size)
	if ratio == 1 {
		return parts
	}
	for some := range slices.Chunk(slices.Repeat(parts, max(ratio/len(parts), 1)), ratio) {
		if s.target.IsAVX() {
			registers = append(registers, s.packAll(some, size, store.Imm == ir.InRange))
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
func (s *splitter) packAll(parts []*ir.Value, size int64, inRange bool) *ir.Value {
	packed, most := slices.Clone(parts), int64(1)<<(8*size)-1
	for i, part := range parts {
		if packed[i] = unclamped(part, most, len(parts) == 2); !inRange {
			packed[i] = s.OpConst(ir.And, part, most)
		}
	}
	for len(packed) > 1 {
		packed = append(packed[2:], s.pack(packed[0], packed[1]))
	}
	return s.collect(packed[0], len(parts))
}

// unclamped leaves out the clamps that packing repeats. A second step would take what the first gives for large numbers to be negative.
func unclamped(v *ir.Value, most int64, once bool) *ir.Value {
	for v.Op() == ir.MaxS && v.Arg(1).Is(0) || once && v.Op() == ir.MinS && v.Arg(1).Is(most) {
		v = v.Arg(0)
	}
	return v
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
