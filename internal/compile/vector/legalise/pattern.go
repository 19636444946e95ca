package legalise

// Loads whose lanes lie at constant offsets become loads of whole pieces of memory, and a shuffle.
// They may read what lies between the gang's elements, but nothing before the first or after the last.

import (
	"math/bits"
	"slices"

	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

// offsetsOf returns where each lane of a patterned load is, past the pointer that ir.Split gives.
func offsetsOf(in *ir.Instr) (offsets []int) {
	_, start := ir.Split(in.Args[0])
	if in.Op == ir.Gather {
		offsets = in.Args[1].Def.Pattern()
	} else {
		for j := range in.Result().Type.Lanes() {
			offsets = append(offsets, j)
		}
	}
	for j := range offsets {
		offsets[j] = int(start + int64(offsets[j])*in.Imm)
	}
	return offsets
}

func isPatterned(in *ir.Instr) bool {
	return in.Op == ir.LoadStrided || in.Op == ir.Gather && in.Args[1].Op() == ir.Constants
}

// An extent is the bytes from one offset up to another.
type extent struct{ from, to int }

func extentOf(offsets []int, size int) extent {
	return extent{slices.Min(offsets), slices.Max(offsets) + size}
}

func (e extent) size() int { return e.to - e.from }

// findExtents gives each patterned load what it may read. Those that always run together,
// such as of a struct's fields, and whose extents overlap, share one and so can share their pieces.
func findExtents(f *ir.Func) map[*ir.Instr]*extent {
	extents := map[*ir.Instr]*extent{}
	ir.EachRegion(f, func(region []*ir.Instr) {
		var latest map[*ir.Value]*extent // by pointer
		for _, in := range region {
			if in.Op.HasBody() {
				latest = nil
			}
			if !isPatterned(in) {
				continue
			}
			p, _ := ir.Split(in.Args[0])
			own, e := extentOf(offsetsOf(in), int(in.AccessSize())), latest[p]
			if e == nil || e.to <= own.from || own.to <= e.from {
				e = &own
			}
			if latest == nil {
				latest = map[*ir.Value]*extent{}
			}
			*e, latest[p], extents[in] = extent{min(e.from, own.from), max(e.to, own.to)}, e, e
		}
	})
	return extents
}

func floorPowerOfTwo(n int) int { return 1 << bits.Len(uint(n)) >> 1 }

// cover returns the starts of pieces of some width, within an extent, that between them hold some elements.
// The first starts early by some bytes, and if it does the others keep in step with it.
func (e extent) cover(offsets []int, size, width, early int) (starts []int) {
	end := e.from
	for _, offset := range slices.Sorted(slices.Values(offsets)) {
		for end < offset+size {
			start := max(end, offset)
			if starts == nil {
				start -= early
			} else if early > 0 {
				start -= (start - end) % width
			}
			start = max(min(start, e.to-width), e.from)
			starts, end = append(starts, start), start+width
		}
	}
	return starts
}

// A tiling is the pieces that a register's lanes are taken from.
type tiling struct {
	width int
	// starts are for the whole register, or for each of its blocks. The kth of each are loaded into one register.
	starts [][]int
}

func (t tiling) registers() (n int) {
	for _, starts := range t.starts {
		n = max(n, len(starts))
	}
	return n
}

// tile chooses the pieces for one part of a load. lead is how far its lowest element is past that of its extent.
func (s *splitter) tile(e extent, offsets []int, size, lead int, extends bool) tiling {
	const widestScalar = 8
	needed, width := extentOf(offsets, size).size(), min(int(s.target.Bytes), floorPowerOfTwo(e.size()))
	blocks := 1
	switch {
	case needed <= widestScalar && s.target.IsAVX():
		width = min(width, widestScalar)
	case s.target.ISA == target.AVX2 && width >= block && (needed > width || size < word || extends):
		// AVX2 joins the loads of two blocks for less than it takes to move bytes between them.
		width, blocks = block, 2
	}
	with := func(early int) tiling {
		t := tiling{width: width}
		for own := range slices.Chunk(offsets, len(offsets)/blocks) {
			t.starts = append(t.starts, e.cover(own, size, width, early))
		}
		return t
	}
	own := with(0)
	if lead > 0 && lead < width {
		if shared := with(lead); shared.registers() <= own.registers() {
			return shared
		}
	}
	return own
}

// loadPattern returns part k of a patterned load, or nil if that is better made lane by lane.
func (s *splitter) loadPattern(in *ir.Instr, t ir.Type, k int) *ir.Value {
	all, e, size, n := offsetsOf(in), *s.extents[in], int(in.AccessSize()), t.Lanes()
	offsets, lane := all[k*n:][:n], int(t.Elem().Size())
	p, _ := ir.Split(in.Args[0])
	p = s.Get(p)
	switch {
	case isRun(offsets, size):
		return s.loadOnce(t, plain(in), s.Offset(p, int64(offsets[0])))
	case isRun(offsets, 0) && lane >= word:
		return s.Splat(s.loadOnce(t.Elem(), plain(in), s.Offset(p, int64(offsets[0]))), n)
	}
	pieces := s.tile(e, offsets, size, slices.Min(all)-e.from, size < lane)
	each := n / len(pieces.starts)
	if dense := extentOf(offsets[:each], size).size() <= 2*pieces.width; lane >= word && !dense && 4*pieces.registers() > 3*each || lane >= word && !s.allows(shuffleOption) {
		return nil
	}
	// An element with a sign goes to the top of its lane, from where a shift extends it.
	r, spare, period := slices.Repeat(recipe{zero}, n*lane), 0, max(pieces.width, block)
	if in.Narrow.Signed() && size < lane {
		r, spare = blank(n*lane), lane-size
	}
	for j, offset := range offsets {
		starts := pieces.starts[j/each]
		for i := range size {
			m := slices.IndexFunc(starts, func(start int) bool { return offset+i < start+pieces.width })
			r[j*lane+spare+i] = m*len(r) + j*lane/period*period + offset + i - starts[m]
		}
	}
	v := s.Cast(t, s.shuffle(s.loadPieces(in, p, pieces), r))
	if spare > 0 {
		return s.OpConst(ir.ShrS, v, int64(8*spare))
	}
	return v
}

// isRun reports whether each offset is a step past the one before.
func isRun(offsets []int, step int) bool {
	for j, offset := range offsets {
		if offset != offsets[0]+j*step {
			return false
		}
	}
	return true
}

// loadPieces returns the registers of a tiling. A piece that is too short for one repeats.
func (s *splitter) loadPieces(in *ir.Instr, p *ir.Value, pieces tiling) (registers []*ir.Value) {
	for m := range pieces.registers() {
		low, high := pieces.starts[0], pieces.starts[len(pieces.starts)-1]
		first, second := low[min(m, len(low)-1)], high[min(m, len(high)-1)]
		var v *ir.Value
		switch {
		case first == second:
			v = s.loadPiece(in, s.Offset(p, int64(first)), pieces.width)
		case first+block == second:
			v = s.loadPiece(in, s.Offset(p, int64(first)), 2*block)
		default:
			v = s.Concat(s.loadPiece(in, s.Offset(p, int64(first)), block), s.loadPiece(in, s.Offset(p, int64(second)), block))
		}
		if !v.Type.IsVector() {
			v = s.Splat(v, s.target.Register(v.Type).Lanes())
		}
		for v.Type.Size() < s.target.Bytes {
			v = s.Concat(v, v)
		}
		registers = append(registers, v)
	}
	return registers
}

func (s *splitter) loadPiece(in *ir.Instr, p *ir.Value, bytes int) *ir.Value {
	if bytes >= block {
		return s.loadOnce(ir.I32.Times(bytes/word), ir.Attrs{Root: in.Root}, p)
	}
	t, attrs := scalarOf(bytes)
	attrs.Root = in.Root
	return s.loadOnce(t, attrs, p)
}

// scalarOf returns the type and attributes with which to load or store some bytes.
func scalarOf(bytes int) (ir.Type, ir.Attrs) {
	return bySize[max(bytes, word)], ir.Attrs{Narrow: [...]ir.Narrow{1: ir.U8, 2: ir.U16, 8: ir.Whole}[bytes]}
}

// A piece is what a load reads.
type piece struct {
	t      ir.Type
	narrow ir.Narrow
	p      *ir.Value
}

// loadOnce reuses what the window has loaded already, since nothing is written meanwhile.
func (s *splitter) loadOnce(t ir.Type, attrs ir.Attrs, p *ir.Value) *ir.Value {
	key := piece{t, attrs.Narrow, p}
	if s.loaded[key] == nil {
		s.loaded[key] = s.Value(ir.Load, t, attrs, p)
	}
	return s.loaded[key]
}
