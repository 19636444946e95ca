package legalise

// Moving lanes between registers.

import (
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

// block is the number of bytes within which x86 moves lanes cheaply.
const block = 16

// alternate sees two registers as vectors of type t, and returns every other lane of each, from its first or its second.
func (s *splitter) alternate(t ir.Type, low, high *ir.Value, firsts [2]int) *ir.Value {
	n := t.Lanes()
	if s.target.ISA != target.AVX2 || t.Bits() < 32 {
		return s.Permute(s.Cast(t, low), s.Cast(t, high), func(j int) int { return 2*j + firsts[2*j/n] })
	}
	// AVX2 picks from two registers only within each block.
	each := n / 4 // lanes from one register in one block
	dealt := s.Permute(s.Cast(t.Float(), low), s.Cast(t.Float(), high), func(j int) int {
		source := j / each % 2
		return source*n + j/(2*each)*2*each + j%each*2 + firsts[source]
	})
	return s.Cast(t, s.collect(dealt, 2))
}

// collect puts in order a register in which each block has a piece from each of some sources.
func (s *splitter) collect(dealt *ir.Value, sources int) *ir.Value {
	pieces, blocks := s.Cast(map[int]ir.Type{2: ir.I64, 4: ir.I32}[sources], dealt), int(dealt.Type.Size()/block)
	return s.Permute(pieces, pieces, func(j int) int { return j%blocks*sources + j/blocks })
}

// zip interleaves the lanes of two registers.
func (s *splitter) zip(x, y *ir.Value) (low, high *ir.Value) {
	n := x.Type.Lanes()
	if s.target.ISA == target.AVX2 {
		// First within each block, and then the blocks.
		m := n / 2
		within := func(from int) *ir.Value {
			return s.Permute(x, y, func(j int) int { return j/m*m + from + j%m/2 + j%2*n })
		}
		x, y := within(0), within(m/2)
		return s.Permute(x, y, func(j int) int { return j + j/m*m }), s.Permute(x, y, func(j int) int { return m + j + j/m*m })
	}
	return s.Permute(x, y, func(j int) int { return j/2 + j%2*n }), s.Permute(x, y, func(j int) int { return n/2 + j/2 + j%2*n })
}

// With three fields, a field's elements fall in different lanes of the three registers that hold the
// structs. One permutation puts them there, as 3 * 11 is 1 modulo any count of lanes, and one takes them back.

// blendThird returns x, with y's lanes in the places that a field has in one of those registers.
func (s *splitter) blendThird(x, y *ir.Value, register, field int) *ir.Value {
	n := x.Type.Lanes()
	return s.Permute(x, y, func(j int) int {
		if (register*n+j)%3 == field {
			return n + j
		}
		return j
	})
}

// interleave returns registers that hold structs, given one for each field.
func (s *splitter) interleave(fields []*ir.Value) (structs []*ir.Value) {
	switch n := fields[0].Type.Lanes(); len(fields) {
	case 2:
		low, high := s.zip(fields[0], fields[1])
		return []*ir.Value{low, high}
	case 3:
		for i, field := range fields {
			fields[i] = s.Permute(field, field, func(j int) int { return (j + 3*n - i) * 11 % n })
		}
		for i := range 3 {
			structs = append(structs, s.blendThird(s.blendThird(fields[0], fields[1], i, 1), fields[2], i, 2))
		}
		return structs
	}
	evenLow, evenHigh := s.zip(fields[0], fields[2])
	oddLow, oddHigh := s.zip(fields[1], fields[3])
	return append(s.interleave([]*ir.Value{evenLow, oddLow}), s.interleave([]*ir.Value{evenHigh, oddHigh})...)
}

// pack halves the elements of two registers, in the order that ir.Pack gives.
func (s *splitter) pack(x, y *ir.Value) *ir.Value {
	return s.Value(ir.Pack, x.Type.As(map[int64]ir.Type{32: ir.I16, 16: ir.I8}[x.Type.Bits()]), ir.Attrs{}, x, y)
}
