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
		for k := 0; k < len(parts); k += ratio {
			s.Emit(ir.Store, nil, ir.Attrs{Root: in.Root}, s.Offset(p, int64(k)*bytes), s.packAll(parts[k:k+ratio], size))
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
	s.storePrefix(in, p, packed, size*int64(v.Type.Lanes()))
}

// storePrefix stores the first bytes of a register, which are a multiple of four.
func (s *splitter) storePrefix(in *ir.Instr, p, v *ir.Value, bytes int64) {
	store := func(offset int64, v *ir.Value) {
		s.Emit(ir.Store, nil, ir.Attrs{Root: in.Root}, s.Offset(p, offset), v)
	}
	switch whole := v.Type.Size(); {
	case bytes == whole:
		store(0, v)
	case whole > block:
		if s.storePrefix(in, p, s.Half(v, 0), min(bytes, whole/2)); bytes > whole/2 {
			s.storePrefix(in, s.Offset(p, whole/2), s.Half(v, 1), bytes-whole/2)
		}
	default:
		if bytes >= 8 {
			store(0, s.Extract(s.Cast(ir.I64, v), s.Int(0)))
		}
		if bytes%8 != 0 {
			store(bytes-4, s.Extract(s.Cast(ir.I32, v), s.Int(bytes/4-1)))
		}
	}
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

func (s *splitter) storeFields(in *ir.Instr) {
	p, t := s.Get(in.Args[0]), s.partType(in.Args[1].Type, ir.Void)
	for k := range s.count(in.Args[1].Type, ir.Void) {
		var fields []*ir.Value
		for _, field := range in.Args[1:] {
			fields = append(fields, s.part(field, k))
		}
		at := s.Offset(p, int64(k*t.Lanes()*len(fields))*in.AccessSize())
		if in.AccessSize() == 1 {
			s.storePrefix(in, at, s.pixels(fields), 3*int64(t.Lanes()))
			continue
		}
		for i, structs := range s.interleave(fields) {
			s.Emit(ir.Store, nil, in.Attrs, s.Offset(at, int64(i)*t.Size()), structs)
		}
	}
}

// pixels puts the low bytes of three registers side by side, at the start of one.
func (s *splitter) pixels(channels []*ir.Value) *ir.Value {
	low := s.Op(ir.Or, s.OpConst(ir.And, channels[0], 255), s.OpConst(ir.Shl, s.OpConst(ir.And, channels[1], 255), 8))
	bytes := s.Cast(ir.I8, s.Op(ir.Or, low, s.OpConst(ir.Shl, channels[2], 16)))
	words := s.Cast(ir.I32, s.Permute(bytes, bytes, func(j int) int { return j/block*block + j%block*4/3%block }))
	return s.Permute(words, words, func(j int) int { return (j + j/3) % words.Type.Lanes() })
}
