package simd

// One by one, a pixel's four bytes would each be gathered or scattered. As one
// word, neighbouring pixels are a plain vector.

import (
	"maps"
	"slices"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/opt"
)

// A sum is an offset as multiples of values, plus a constant.
type sum struct {
	terms    map[*ir.Value]int64
	constant int64
}

func sumOf(v *ir.Value) sum {
	s := sum{terms: map[*ir.Value]int64{}}
	s.add(v, 1, 0)
	return s
}

func (s *sum) add(v *ir.Value, times int64, depth int) {
	const maxDepth = 6
	switch {
	case v.IsConst:
		s.constant += times * v.Bits
	case v.Op() == ir.Add && depth < maxDepth:
		s.add(v.Arg(0), times, depth+1)
		s.add(v.Arg(1), times, depth+1)
	case v.Op() == ir.Mul && v.Arg(1).IsConst && depth < maxDepth:
		s.add(v.Arg(0), times*v.Arg(1).Bits, depth+1)
	default:
		s.terms[v] += times
	}
}

// A word is narrow loads, or narrow stores, that together cover four bytes.
type word struct {
	parts  []*ir.Instr // in program order
	at     []int64     // their offsets from the first
	lowest int64
	loaded *ir.Value
	pairs  map[*ir.Instr]*pair // by store; nil for the higher of the two
}

// mergeBytes makes each word one access: a load in the place of its first, or a
// store in the place of its last. A check that fails between two stores leaves
// what the launch wrote unspecified anyway.
func mergeBytes(f *ir.Func, facts opt.Facts) *ir.Func {
	words := map[*ir.Instr]*word{}
	var stores []*word
	eachRegion(f, func(region []*ir.Instr) {
		for i, in := range region {
			if !in.Op.IsAccess() || in.Narrow == ir.Whole || in.Root.Space == ir.Private || words[in] != nil {
				continue
			}
			if w := wordFrom(region[i:], words); w != nil {
				for _, part := range w.parts {
					words[part] = w
				}
				if in.Op == ir.Store {
					stores = append(stores, w)
				}
			}
		}
	})
	if len(words) == 0 {
		return f
	}
	pairs := newPairer(f, facts, words)
	for _, w := range stores {
		w.findPairs(pairs)
	}
	return opt.Sweep(ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		switch w := words[in]; {
		case pairs.carry(r, in):
			return true
		case w == nil:
			r.Copy(in)
		case in.Op == ir.Load:
			r.Set(in.Result(), w.load(r, in))
		case in == w.parts[len(w.parts)-1]:
			w.store(r, pairs)
		}
		pairs.makeDue(r, in)
		return true
	}))
}

// byteOf returns where in the word a part starts.
func (w *word) byteOf(part *ir.Instr) int64 { return w.at[slices.Index(w.parts, part)] - w.lowest }

// findPairs tries to make one value of each two stores that are two bytes apart.
func (w *word) findPairs(p *pairer) {
	w.pairs = map[*ir.Instr]*pair{}
	for _, low := range w.parts {
		for _, high := range w.parts {
			v := pairOf(low.Args[1], high.Args[1])
			if w.byteOf(low)+2 == w.byteOf(high) && low.Narrow.Size(ir.I32) == high.Narrow.Size(ir.I32) && p.adopt(v) {
				w.pairs[low], w.pairs[high] = &v, nil
			}
		}
	}
}

func (w *word) offset(r *ir.Rewriter) *ir.Value {
	return r.OpConst(ir.Add, r.Get(w.parts[0].Args[0]), w.lowest)
}

func (w *word) load(r *ir.Rewriter, part *ir.Instr) *ir.Value {
	if part == w.parts[0] {
		w.loaded = r.Value(ir.Load, ir.I32, ir.Attrs{Root: part.Root}, w.offset(r))
	}
	below, bits := 8*w.byteOf(part), 8*part.Narrow.Size(ir.I32)
	switch {
	case part.Narrow == ir.S8 || part.Narrow == ir.S16:
		return r.OpConst(ir.ShrS, r.OpConst(ir.Shl, w.loaded, 32-bits-below), 32-bits)
	case below+bits == 32:
		return r.OpConst(ir.ShrU, w.loaded, below)
	}
	return r.OpConst(ir.And, r.OpConst(ir.ShrU, w.loaded, below), 1<<bits-1)
}

func (w *word) store(r *ir.Rewriter, pairs *pairer) {
	value := r.Const(ir.I32, 0)
	for _, store := range w.parts {
		part, mask := r.Get(store.Args[1]), int64(1)<<(8*store.Narrow.Size(ir.I32))-1
		if v, paired := w.pairs[store]; v != nil {
			part, mask = pairs.get(r, *v), mask|mask<<16
		} else if paired {
			continue
		}
		value = r.Op(ir.Or, value, r.OpConst(ir.Shl, r.OpConst(ir.And, part, mask), 8*w.byteOf(store)))
	}
	r.Emit(ir.Store, nil, ir.Attrs{Root: w.parts[0].Root}, w.offset(r), value)
}

// wordFrom completes the word that a region's first instruction starts, or returns nil.
func wordFrom(region []*ir.Instr, taken map[*ir.Instr]*word) *word {
	const maxDistance = 400
	first, start := region[0], sumOf(region[0].Args[0])
	w, covered, highest := &word{}, map[int64]bool{}, int64(0)
	for _, in := range region[:min(len(region), maxDistance)] {
		switch {
		case first.Op == ir.Load && !in.Removable(), in.Op.IsTerminator(), in.Op.HasBody() && !isSelfContained(in):
			return nil
		case !in.Op.IsAccess(), in.Root != first.Root && (first.Op == ir.Load || in.Root.Stable || in.Root.Space == ir.Private):
			continue
		}
		s, size := sumOf(in.Args[0]), opt.AccessSize(in)
		at := s.constant - start.constant
		if in.Root != first.Root || in.Narrow == ir.Whole || !maps.Equal(s.terms, start.terms) || covered[at] || covered[at+size-1] || taken[in] != nil {
			return nil
		}
		if in.Op != first.Op {
			continue // a load of a byte that is yet to be stored
		}
		covered[at], covered[at+size-1] = true, true
		w.parts, w.at = append(w.parts, in), append(w.at, at)
		w.lowest, highest = min(w.lowest, at), max(highest, at+size)
		if highest-w.lowest > 4 {
			return nil
		} else if len(covered) == 4 {
			return w
		}
	}
	return nil
}

// isSelfContained reports whether a block only computes values, from memory that does not change.
func isSelfContained(block *ir.Instr) bool {
	inside := map[*ir.Instr]bool{block: true}
	for in := range ir.All(block.Body) {
		inside[in] = true
		if in.Op == ir.Br && !inside[in.Target] || in.Op.IsAccess() && !in.Root.Stable && in.Root.Space != ir.Private {
			return false
		}
	}
	return true
}
