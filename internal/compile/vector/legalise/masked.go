package legalise

// Stores under a mask. Another thread may own an idle lane's element, so that is not even written as it was.

import (
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

func (s *splitter) storeMasked(in *ir.Instr) {
	p, size := s.Get(in.Args[0]), in.AccessSize()
	if !s.target.HasMasked(size) {
		bits, all := s.maskBits(in.Args[2]), int64(1)<<in.Args[1].Type.Lanes()-1
		s.IfElse(s.OpConst(ir.Eq, bits, all), func() { s.storeAll(in) }, func() { s.storeSome(in, bits) })
		return
	}
	for k, v := range s.all(in.Args[1]) {
		at, mask := s.Offset(p, int64(k*v.Type.Lanes())*size), s.mask(in.Args[2], v.Type, k)
		some := func() { s.Emit(ir.StoreMasked, nil, in.Attrs, at, v, mask) }
		if s.target.ISA == target.AVX512 {
			some()
			continue
		}
		// AVX2's own instruction is slow on some processors.
		s.IfElse(s.every(mask), func() { s.storePart(in, at, v) }, some)
	}
}

// storeSome copies the lanes that have a bit in scalars. Runs of them go in wide pieces, which may overlap.
func (s *splitter) storeSome(in *ir.Instr, bits *ir.Value) {
	const widest = 4
	size, registers := in.AccessSize(), s.truncate(in.Args[1], in)
	lanes := s.Value(ir.Alloc, ir.Ptr, ir.Attrs{Imm: int64(len(registers)) * s.target.Bytes, Sym: "lanes"})
	s.SetFields(lanes, 0, registers...)
	if n := int64(in.Args[1].Type.Lanes()); size < word && n > 2*widest {
		// A piece may start where the next few lanes have bits. Those at multiples, and at either end of a run, will do.
		starts := s.Op(ir.And, bits, s.OpConst(ir.ShrU, bits, 1))
		starts = s.Op(ir.And, starts, s.OpConst(ir.ShrU, starts, 2))
		inside := s.OpConst(ir.And, s.Op(ir.And, s.OpConst(ir.Shl, starts, 1), s.OpConst(ir.ShrU, starts, 1)), ^0x1111111111111111)
		s.copyEach(in, lanes, s.Op(ir.And, starts, s.OpConst(ir.Xor, inside, -1)), widest*size, 8)
		covered := s.Op(ir.Or, starts, s.OpConst(ir.Shl, starts, 1))
		bits = s.Op(ir.Xor, bits, s.Op(ir.Or, covered, s.OpConst(ir.Shl, covered, 2)))
	}
	s.copyEach(in, lanes, bits, size, min(4, in.Args[1].Type.Lanes()/4))
}

// copyEach copies some bytes from each lane that has a bit. It goes in batches, since
// the end of a loop is hard to predict, and fills the last by repeating the highest lane.
func (s *splitter) copyEach(in *ir.Instr, lanes, bits *ir.Value, bytes int64, batch int) {
	t, attrs := scalarOf(int(bytes))
	s.When(s.OpConst(ir.Ne, bits, 0), func() {
		highest := s.Op(ir.ShrU, s.Int(signBit(ir.I64)), s.Op(ir.Clz, bits))
		s.Block(nil, func(done *ir.Instr) {
			s.Loop([]*ir.Value{bits}, func(left []*ir.Value) []*ir.Value {
				for range batch {
					j := s.Op(ir.Ctz, s.Op(ir.Or, left[0], highest))
					v := s.Value(ir.Load, t, attrs, s.Index(lanes, j, in.AccessSize()))
					s.Emit(ir.Store, nil, ir.Attrs{Root: in.Root, Narrow: attrs.Narrow}, s.Index(s.Get(in.Args[0]), j, in.AccessSize()), v)
					left[0] = s.Op(ir.And, left[0], s.OpConst(ir.Sub, left[0], 1))
				}
				s.BrIf(s.OpConst(ir.Eq, left[0], 0), done)
				return left
			})
		})
	})
}
