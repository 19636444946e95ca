package combine

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// One by one, a pixel's four bytes would each be gathered or scattered. As one
// word, neighbouring pixels are a plain vector.

// A word is narrow loads, or narrow stores, that together cover four bytes, or else two.
type word struct {
	*accessGroup
	narrow ir.Narrow
	loaded *ir.Value
	pairs  map[*ir.Instr]*pair // by store; nil for the higher of the two
}

// mergeBytes makes each word one access.
func mergeBytes(f *analysis.Func) *ir.Func {
	words, _ := findWords(f)
	if len(words) == 0 {
		return f.Func
	}
	return mergeWords(f, newPairer(f, words))
}

// pairChannels is mergeBytes, if channels that are stored as words, or multiplied and added up, can also be computed in pairs.
func pairChannels(f *analysis.Func) *ir.Func {
	words, stores := findWords(f)
	pairs := newPairer(f, words)
	for _, w := range stores {
		w.findPairs(pairs)
	}
	if len(words) > 0 {
		pairs.findDots()
	}
	if len(pairs.pairings) == 0 {
		return f.Func
	}
	return mergeWords(f, pairs)
}

// findWords returns the word that each access is part of, and those that are stored.
func findWords(f *analysis.Func) (words map[*ir.Instr]*word, stores []*word) {
	words = map[*ir.Instr]*word{}
	fits := func(in *ir.Instr) bool { return in.Narrow != ir.Whole && words[in] == nil }
	ir.EachRegion(f.Func, func(region []*ir.Instr) {
		for i, in := range region {
			if !in.Op.IsAccess() || in.Root.Space == ir.Private || !fits(in) {
				continue
			}
			if w := wordFrom(f, region[i:], fits); w != nil {
				for _, part := range w.parts {
					words[part] = w
				}
				if in.Op == ir.Store {
					stores = append(stores, w)
				}
			}
		}
	})
	return words, stores
}

// wordFrom returns the word that a region's first instruction starts, or nil. Those of neighbouring threads must not overlap.
func wordFrom(f *analysis.Func, region []*ir.Instr, fits func(*ir.Instr) bool) *word {
	first := region[0]
	for _, narrow := range []ir.Narrow{ir.Whole, ir.U16} {
		size := narrow.Size(ir.I32)
		if shape := f.Uniformity().Of(first.Args[0]); size == first.AccessSize() || shape.Stride%size != 0 || narrow != ir.Whole && shape.Uniform() {
			continue
		}
		if found := groupFrom(f, region, size, fits); found != nil {
			return &word{accessGroup: found, narrow: narrow}
		}
	}
	return nil
}

func mergeWords(f *analysis.Func, pairs *pairer) *ir.Func {
	return opt.Sweep(ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		switch w := pairs.words[in]; {
		case pairs.carry(r, in):
			return true
		case pairs.dot(r, in):
		case w == nil:
			r.Copy(in)
		case in.Op == ir.Load:
			r.Set(in.Result(), w.load(r, in))
		case in == w.last():
			w.store(r, pairs)
		}
		pairs.makeDue(r, in)
		return true
	}))
}

// findPairs tries to make one value of each two stores that are two bytes apart.
func (w *word) findPairs(p *pairer) {
	w.pairs = map[*ir.Instr]*pair{}
	for _, low := range w.parts {
		for _, high := range w.parts {
			v := pairOf(low.Args[1], high.Args[1])
			if w.byteOf(low)+2 == w.byteOf(high) && low.Narrow.Size(ir.I32) == high.Narrow.Size(ir.I32) && !p.isCopied(v) && p.adopt(v) {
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
		w.loaded = r.Value(ir.Load, ir.I32, ir.Attrs{Root: part.Root, Narrow: w.narrow}, w.offset(r))
	}
	below, bits := 8*w.byteOf(part), 8*part.Narrow.Size(ir.I32)
	switch {
	case part.Narrow == ir.S8 || part.Narrow == ir.S16:
		return r.OpConst(ir.ShrS, r.OpConst(ir.Shl, w.loaded, 32-bits-below), 32-bits)
	case below+bits == 8*w.narrow.Size(ir.I32):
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
		} else if pairs.f.Ranges().Of(store.Args[1]).In(analysis.Interval{Hi: mask}) {
			mask = -1
		}
		value = r.Op(ir.Or, value, r.OpConst(ir.Shl, r.OpConst(ir.And, part, mask), 8*w.byteOf(store)))
	}
	r.Emit(ir.Store, nil, ir.Attrs{Root: w.parts[0].Root, Narrow: w.narrow}, w.offset(r), value)
}
