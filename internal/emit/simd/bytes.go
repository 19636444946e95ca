package simd

// Storing a pixel's four bytes one by one would scatter each. Stored as one
// word, neighbouring pixels are a plain vector store.

import (
	"maps"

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

// A word is narrow stores that together cover four bytes.
type word struct {
	stores []*ir.Instr // in program order
	at     []int64     // their offsets from the first
	first  sum
}

// mergeByteStores makes each word one store, in the place of its last. A check
// that fails in between leaves what the launch wrote unspecified anyway.
func mergeByteStores(f *ir.Func) *ir.Func {
	words := map[*ir.Instr]*word{}
	find := func(region []*ir.Instr) {
		for i, in := range region {
			if in.Op == ir.Store && in.Narrow != ir.Whole && in.Root.Space == ir.Global && words[in] == nil {
				if w := wordFrom(region[i:], words); w != nil {
					for _, store := range w.stores {
						words[store] = w
					}
				}
			}
		}
	}
	find(f.Body)
	for in := range ir.All(f.Body) {
		find(in.Body)
	}
	if len(words) == 0 {
		return f
	}
	return opt.Sweep(ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		w := words[in]
		if w == nil || in != w.stores[len(w.stores)-1] {
			return w != nil
		}
		lowest := 0
		for i, at := range w.at {
			if at < w.at[lowest] {
				lowest = i
			}
		}
		value := r.Const(ir.I32, 0)
		for i, store := range w.stores {
			part := r.OpConst(ir.And, r.Get(store.Args[1]), 1<<(8*store.Narrow.Size(ir.I32))-1)
			value = r.Op(ir.Or, value, r.OpConst(ir.Shl, part, 8*(w.at[i]-w.at[lowest])))
		}
		r.Emit(ir.Store, nil, ir.Attrs{Root: in.Root}, r.Get(w.stores[lowest].Args[0]), value)
		return true
	}))
}

// wordFrom completes the word that a region's first instruction starts, or returns nil.
func wordFrom(region []*ir.Instr, taken map[*ir.Instr]*word) *word {
	const maxDistance = 400
	root := region[0].Root
	w := &word{first: sumOf(region[0].Args[0])}
	covered := map[int64]bool{}
	low, high := int64(0), int64(0)
	for _, in := range region[:min(len(region), maxDistance)] {
		if in.Op.HasBody() && !isSelfContained(in) || in.Op.IsTerminator() {
			return nil
		}
		if !in.Op.IsAccess() || in.Root.Stable || in.Root.Space == ir.Private {
			continue
		}
		s, size := sumOf(in.Args[0]), in.Narrow.Size(opt.AccessType(in))
		at := s.constant - w.first.constant
		if in.Root != root || in.Narrow == ir.Whole || !maps.Equal(s.terms, w.first.terms) || covered[at] || covered[at+size-1] || taken[in] != nil {
			return nil
		}
		if in.Op == ir.Load {
			continue
		}
		covered[at], covered[at+size-1] = true, true
		w.stores, w.at = append(w.stores, in), append(w.at, at)
		if low, high = min(low, at), max(high, at+size); high-low > 4 {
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
		if in.Op == ir.Br && !inside[in.Target] || in.Op.IsAccess() && !in.Root.Stable && in.Root.Space == ir.Global {
			return false
		}
	}
	return true
}
