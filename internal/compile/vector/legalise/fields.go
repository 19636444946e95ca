package legalise

// Stores whose lanes lie at constant offsets become a shuffle into the order of memory,
// and stores of the widest pieces that leave the gaps alone.

import (
	"slices"

	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

// An element is a lane of a field, and where it goes.
type element struct{ offset, field, lane int }

// elementsOf returns those of a StoreFields in the order of memory. Of lanes that collide, the last wins.
func elementsOf(in *ir.Instr) (elements []element) {
	for lane, offset := range slices.Backward(in.Pattern()) {
		for field := range len(in.Args) - 1 {
			elements = append(elements, element{offset + field*int(in.AccessSize()), field, lane})
		}
	}
	slices.SortStableFunc(elements, func(a, b element) int { return a.offset - b.offset })
	return slices.CompactFunc(elements, func(a, b element) bool { return a.offset == b.offset })
}

// splitWhere cuts elements up, before each that does not belong with those since the last cut.
func splitWhere(elements []element, apart func(since []element, next element) bool) (lists [][]element) {
	start := 0
	for i, e := range elements {
		if i > start && apart(elements[start:i], e) {
			lists, start = append(lists, elements[start:i]), i
		}
	}
	return append(lists, elements[start:])
}

func runsOf(elements []element, size int) [][]element {
	return splitWhere(elements, func(since []element, next element) bool { return next.offset != since[0].offset+len(since)*size })
}

func (s *splitter) storeFields(in *ir.Instr) {
	// A mask has at most 32 lanes, and a masked store is worth about three plain ones.
	const maxMasked, maskedCost = 32, 3
	p, size, elements := s.Get(in.Args[0]), int(in.AccessSize()), elementsOf(in)
	reach := min(int(s.target.Bytes), maxMasked*size)
	spans := splitWhere(elements, func(since []element, next element) bool {
		distance := next.offset - since[0].offset
		return distance >= reach || distance%size != 0
	})
	switch runs, shuffles := len(runsOf(elements, size)), len(in.Args) > 2 || s.allows(shuffleOption); {
	case shuffles && s.target.ISA == target.AVX512 && runs >= maskedCost*len(spans):
		s.storeSpans(in, p, spans, reach)
	case shuffles && runs < len(elements):
		each, order := int(s.target.Bytes)/size, slices.All[[]*ir.Value]
		if elements[0].lane > elements[len(elements)-1].lane {
			order = slices.Backward // the way that the gangs go, which the processor can then foresee
		}
		for k, v := range order(s.inOrder(in, elements)) {
			from := 0
			for _, run := range runsOf(elements[k*each:min((k+1)*each, len(elements))], size) {
				s.storeBytes(in, s.Offset(p, int64(run[0].offset)), v, extent{from, from + len(run)*size})
				from += len(run) * size
			}
		}
	default:
		t := s.partType(in.Args[1].Type, ir.Void)
		for _, e := range elements {
			from := e.lane % t.Lanes() * int(t.Elem().Size())
			s.storeBytes(in, s.Offset(p, int64(e.offset)), s.part(in.Args[1+e.field], e.lane/t.Lanes()), extent{from, from + size})
		}
	}
}

// packFields returns registers that hold each field's elements as narrow as in memory, and where among their bytes an element is.
func (s *splitter) packFields(in *ir.Instr) (registers []*ir.Value, place func(element) int) {
	for _, field := range in.Args[1:] {
		registers = append(registers, s.truncate(field, in)...)
	}
	each := len(registers) / (len(in.Args) - 1) * int(s.target.Bytes)
	return registers, func(e element) int { return e.field*each + e.lane*int(in.AccessSize()) }
}

// inOrder returns registers that hold the elements one after the other.
func (s *splitter) inOrder(in *ir.Instr, elements []element) (registers []*ir.Value) {
	fields, size := in.Args[1:], int(in.AccessSize())
	whole := len(elements) == len(fields)*fields[0].Type.Lanes()
	if whole && size >= word && len(fields) >= 2 && len(fields) <= 4 && slices.IsSortedFunc(elements, func(a, b element) int { return a.lane - b.lane }) {
		for k := range s.count(fields[0].Type, ir.Void) {
			var parts []*ir.Value
			for _, field := range fields {
				parts = append(parts, s.part(field, k))
			}
			registers = append(registers, s.interleave(parts)...)
		}
		return registers
	}
	sources, place := s.packFields(in)
	for some := range slices.Chunk(elements, int(s.target.Bytes)/size) {
		r := blank(int(s.target.Bytes))
		for i, e := range some {
			r.take(i*size, place(e), size)
		}
		registers = append(registers, s.shuffle(sources, r))
	}
	return registers
}

// storeSpans makes one masked store of each list of elements, which lie within reach of their first.
func (s *splitter) storeSpans(in *ir.Instr, p *ir.Value, spans [][]element, reach int) {
	sources, place := s.packFields(in)
	size := int(in.AccessSize())
	for _, span := range spans {
		r, written := blank(int(s.target.Bytes)), make([]int64, reach/size)
		for _, e := range span {
			r.take(e.offset-span[0].offset, place(e), size)
			written[(e.offset-span[0].offset)/size] = 1
		}
		v := s.Cast(bySize[size], s.shuffle(sources, r))
		if v.Type.Lanes() > len(written) {
			v = s.Half(v, 0)
		}
		mask := s.Constants(v.Type.With(ir.Bool), func(j int) int64 { return written[j] })
		s.Emit(ir.StoreMasked, nil, ir.Attrs{Root: in.Root}, s.Offset(p, int64(span[0].offset)), v, mask)
	}
}

// storeBytes stores some of a register's, in the widest pieces that are aligned in it.
func (s *splitter) storeBytes(in *ir.Instr, p, v *ir.Value, bytes extent) {
	for from := bytes.from; from < bytes.to; {
		n := floorPowerOfTwo(bytes.to - from)
		for from%n != 0 {
			n /= 2
		}
		x, at := v, from
		for half := int(x.Type.Size()) / 2; half >= max(n, block); half /= 2 {
			x, at = s.Half(x, at/half), at%half
		}
		if n < block {
			x = s.Extract(s.Cast(bySize[n], x), s.Int(int64(at/n)))
		}
		s.Emit(ir.Store, nil, ir.Attrs{Root: in.Root}, s.Offset(p, int64(from-bytes.from)), x)
		from += n
	}
}
