package simd

import (
	"fmt"
	"strings"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// Loads. A lane that is idle reads only from pages that others do.

func (w *writer) load(a access, index *ir.Value) {
	v := w.result(a.Result())
	v.long = a.long
	w.variables[a.Result()] = v
	typed := func(part func(k int) string) func(k int) string {
		return func(k int) string {
			if v.t == ir.Bool {
				return "-(vi32)" + part(k)
			}
			return fmt.Sprintf("(v%s)%s", v.t, part(k))
		}
	}
	whole := w.mask == nil || a.Root.Space == ir.Private
	switch {
	case a.index != nil || a.stride != a.size && !whole:
		w.gather(a, v, index, typed)
	case a.stride == a.size && !whole:
		w.declare(v, typed(func(k int) string {
			return fmt.Sprintf("load_masked_%s(%s, %s)", a.kind, w.partAddress(a, k), w.active(a.long, k))
		}))
	default:
		w.declare(v, typed(func(k int) string { return w.loadStrided(a, k) }))
	}
}

// loadStrided loads a part for which all lanes are active. It may read what
// lies between the gang's elements, but nothing before the first or after the last.
func (w *writer) loadStrided(a access, k int) string {
	at, last := w.partAddress(a, k), k == w.parts(a.long)-1
	switch spare := 32 - 8*a.size; {
	case a.stride == a.size:
		return fmt.Sprintf("load_%s(%s)", a.kind, at)
	case a.stride == -a.size:
		return fmt.Sprintf("reverse_%s(load_%s(%s - %d))", a.Instr.AccessType().Int(), a.kind, at, a.size*int64(w.width()/w.parts(a.long)-1))
	case a.stride == 2*a.size && a.size >= 4:
		return fmt.Sprintf("load_2nd_%s(%s)", a.kind, at)
	case a.stride == 3*a.size && (a.kind == "i32" || a.kind == "u8"):
		return fmt.Sprintf("load_3rd_%s(%s)", a.kind, at)
	case a.stride == 4 && a.size < 4:
		// Each element is at one end of a word: the low end, unless that would pass the last.
		words := fmt.Sprintf("load_i32(%s - %d)", at, 4-a.size)
		switch {
		case !last && a.kind[0] == 'u':
			return fmt.Sprintf("(load_i32(%s) & %d)", at, 1<<(8*a.size)-1)
		case !last:
			words = fmt.Sprintf("((vu32)load_i32(%s) << %d)", at, spare)
		case k == 0:
			words = fmt.Sprintf("load_high_ends(%s, %d)", at, 4-a.size)
		}
		return fmt.Sprintf("((v%c32)%s >> %d)", a.kind[0], words, spare)
	}
	return fmt.Sprintf("load_strided_%s(%s, %d)", a.kind, at, a.stride)
}

// harmless returns an index whose idle lanes can be loaded from: they take the
// first element where that must exist, and otherwise repeat an active lane.
func (w *writer) harmless(a access) variable {
	index := *a.index
	if w.mask == nil {
		return index
	}
	if safe, ok := w.harmlessIndices[maskedIndex{index, w.mask}]; ok && a.fromZero && w.spilled(safe) != "" {
		return safe
	}
	safe, idle := w.newVariable("", index.t, analysis.Shape{Varying: true}), ""
	if a.fromZero {
		w.harmlessIndices[maskedIndex{index, w.mask}] = safe
	} else {
		idle = w.atLane(index, w.endLane(0))
	}
	w.declare(safe, func(k int) string {
		mask, part := w.active(index.long, k), w.vector(index, index.long, k)
		if a.fromZero {
			return mask + " & " + part
		}
		return fmt.Sprintf("blend_%s(%s, %s, splat_%[1]s(%[4]s))", index.t, mask, part, idle)
	})
	return safe
}

type maskedIndex struct {
	index variable
	mask  *variable
}

// gather loads lane by lane.
func (w *writer) gather(a access, v variable, indexValue *ir.Value, typed func(func(int) string) func(int) string) {
	if a.index == nil {
		a.index, a.scale, a.stride = &variable{name: "0", t: ir.I32, shape: analysis.Shape{Stride: 1}}, a.stride, 0
	}
	index := w.harmless(a)
	lanesPerPart := w.width() / w.parts(a.long)
	each := func() func(int) string {
		array := w.array(index)
		return typed(func(k int) string {
			return fmt.Sprintf("GATHER_%s(%s, %s, %d, %s + %d, %d)",
				a.Instr.AccessType().Int(), a.kind, w.partAddress(a, k), a.stride, array, k*lanesPerPart, a.scale)
		})
	}
	if index.t != ir.I32 || !index.shape.Varying || a.scale != a.size || a.stride != 0 || !w.nearlyConsecutive(indexValue, 0) {
		w.declare(v, each())
		return
	}
	w.declare(v, func(int) string { return "{0}" })
	var near []string
	for k := range w.vectors {
		near = append(near, fmt.Sprintf("is_near_%s(%s, %s)", a.kind, a.base, index.part(k)))
	}
	w.open("if (%s)", strings.Join(near, " & "))
	w.assign(v, typed(func(k int) string {
		if a.long {
			return fmt.Sprintf("load_near_i64(%s + %d, %s)", a.base, k%2*lanesPerPart*8, index.part(k/2))
		}
		return fmt.Sprintf("load_near_%s(%s, %s)", a.kind, a.base, index.part(k))
	}))
	w.close()
	w.open("else")
	w.assign(v, each())
	w.close()
}

// nearlyConsecutive reports whether an index is a consecutive one that has been
// clamped or wrapped, so that it is worth testing at run time.
func (w *writer) nearlyConsecutive(v *ir.Value, depth int) bool {
	switch op := v.Op(); {
	case !w.Of(v).Varying:
		return w.Of(v).Stride == 1
	case depth > 6:
	case op == ir.Select:
		return w.nearlyConsecutive(v.Arg(1), depth+1) || w.nearlyConsecutive(v.Arg(2), depth+1)
	case op == ir.Add, op == ir.MinS, op == ir.MaxS:
		return w.nearlyConsecutive(v.Arg(0), depth+1) || w.nearlyConsecutive(v.Arg(1), depth+1)
	case op == ir.Sub, op == ir.ShrU, op == ir.RemS, op == ir.RemU, op == ir.Wrap, op == ir.SExt:
		return w.nearlyConsecutive(v.Arg(0), depth+1)
	}
	return false
}
