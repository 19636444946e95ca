package mach

// Laying out the frame. Values whose live ranges do not meet share a place.

import (
	"cmp"
	"slices"
)

// maxAlignment is that of frames and of the pool.
const maxAlignment = 64

func (f *function) layOutFrame() {
	var byStart []*value
	for i := range f.values {
		if f.values[i].inFrame {
			byStart = append(byStart, &f.values[i])
		}
	}
	byEnd := slices.Clone(byStart)
	slices.SortStableFunc(byStart, func(a, b *value) int { return cmp.Compare(a.from, b.from) })
	slices.SortStableFunc(byEnd, func(a, b *value) int { return cmp.Compare(a.end, b.end) })

	free := map[int64][]int64{} // offsets, by size
	take := func(size int64) int64 {
		if len(free[size]) == 0 {
			// Small places are cut from a whole line, so that all are aligned.
			for at := max(size, maxAlignment) - size; at >= 0; at -= size {
				free[size] = append(free[size], f.frame+at)
			}
			f.frame += max(size, maxAlignment)
		}
		last := len(free[size]) - 1
		offset := free[size][last]
		free[size] = free[size][:last]
		return offset
	}
	for _, v := range byStart {
		for ; byEnd[0].end < v.from; byEnd = byEnd[1:] {
			free[int64(byEnd[0].size)] = append(free[int64(byEnd[0].size)], byEnd[0].offset)
		}
		v.offset = take(int64(v.size))
	}

	special := map[int64]int64{}
	place := func(l *Loc) {
		if l.Place != InFrame {
			return
		} else if l.At > 0 {
			l.At = f.values[l.At].offset
			return
		}
		if _, ok := special[l.At]; !ok {
			special[l.At], f.frame = f.frame, f.frame+maxAlignment
		}
		l.At = special[l.At]
	}
	placeAll := func(moves []move) {
		for i := range moves {
			place(&moves[i].to)
			place(&moves[i].from)
		}
	}
	for _, b := range f.blocks {
		for _, in := range b.instrs {
			for i := range in.Operands {
				place(&in.Operands[i].Loc)
			}
			placeAll(in.before)
		}
		placeAll(b.moves)
	}
}

// spillOf returns the store that follows a value's definition, if there is one.
func (f *function) spillOf(r VReg, in Loc) (move, bool) {
	v := &f.values[r]
	return move{Loc{Place: InFrame, Class: v.class, Size: v.size, At: v.offset}, in}, v.spilled && in.Place == InRegister
}

// paramLoc returns where a parameter is when its block begins.
func (f *function) paramLoc(b *block, p VReg) Loc {
	v := &f.values[p]
	if r := slices.Index(b.entry[v.class][:], p); r >= 0 {
		return Loc{Place: InRegister, Class: v.class, Reg: Reg(r), Size: v.size}
	}
	return Loc{Place: InFrame, Class: v.class, Size: v.size, At: v.offset}
}
