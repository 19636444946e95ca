package simd

// Stores. A lane that is idle never writes to memory that other threads can see.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/ir"
)

func (w *writer) store(a access) {
	v := w.get(a.Args[1])
	part := func(k int) string { return w.stored(a.Instr, k) }
	switch {
	case a.index == nil && a.stride == 0:
		// The threads race, unless they agree. Any of them may win.
		value := w.atLane(v, w.endLane(1))
		w.printf("*(%s *)(%s) = %s;", a.scalarType(), a.base, value)
	case a.index == nil && a.stride == a.size && a.size < 4 && w.mask == nil && w.vectors%int(4/a.size) == 0:
		for k, n := 0, int(4/a.size); k < w.vectors; k += n {
			args := []string{w.partAddress(a, k)}
			for i := range n {
				args = append(args, part(k+i))
			}
			w.printf("store_packed_%d(%s);", n, strings.Join(args, ", "))
		}
	case a.index == nil && a.stride == a.size:
		if w.stream(a, part) {
			defer w.close()
		}
		for k := range w.parts(a.long) {
			switch at := w.partAddress(a, k); {
			case w.mask == nil:
				w.printf("store_%s(%s, %s);", a.kind, at, part(k))
			case a.Root.Space == ir.Private:
				w.printf("store_%s(%s, blend_%s(%s, %s, load_%[1]s(%[2]s)));", a.kind, at, v.t.Int(), w.active(a.long, k), part(k))
			default:
				w.printf("store_masked_%s(%s, %s, %s);", a.kind, at, part(k), w.active(a.long, k))
			}
		}
	default:
		at, value := w.laneAddress(a), w.atLane(v, "j")
		w.eachLane()
		w.printf("*(%s *)(%s) = %s;", a.scalarType(), at, value)
		w.close()
	}
}

// stream writes the case in which whole vectors go round the cache, because the
// launch's output would not stay there anyway. If there is one, it opens its else.
func (w *writer) stream(a access, part func(k int) string) bool {
	inLoop := slices.ContainsFunc(w.frames, func(fr *frame) bool { return fr.in.Op == ir.Loop })
	if !w.light || !w.overlaps || w.code.Grouped || w.mask != nil || inLoop || a.size < 4 || !a.Root.Alone || w.loaded[a.Root] {
		return false
	}
	large, skew := fmt.Sprintf("launch->total > launch->cached / %d", a.size), fmt.Sprintf("(u64)(%s) %% %d", a.base, min(int64(w.width())*a.size, cacheLine))
	w.open("if (%s && %s == 0)", large, skew)
	for k := range w.parts(a.long) {
		w.printf("STREAM(%s, %s);", w.partAddress(a, k), part(k))
	}
	w.close()
	if w.open("else"); !w.aligning {
		w.printf("if (%s && x + step < end) step -= %s / %d;", large, skew, a.size)
		w.aligning = true
	}
	return true
}

// stored returns part k of what a store writes, as integers.
func (w *writer) stored(store *ir.Instr, k int) string {
	v := w.get(store.Args[1])
	if v.t == ir.Bool {
		return "-" + w.maskPart(v, false, k)
	}
	return fmt.Sprintf("(v%s)%s", v.t.Int(), w.vector(v, v.t.Size() == 8, k))
}
