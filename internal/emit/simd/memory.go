package simd

// Loads, stores and atomics. A lane that is idle never writes, and reads only from pages that others do.
//
// Private memory is interleaved: the threads' copies of each scalar lie side by
// side, so that one offset for all of them is a whole-vector access.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/opt"
)

// An access is where each thread reads or writes: at base + j*stride, plus
// index*scale if that is not nil.
type access struct {
	*ir.Instr
	kind   string // the C type in memory
	size   int64
	long   bool
	base   string
	stride int64
	index  *variable
	scale  int64
	// fromZero says that index 0 is in bounds if any is.
	fromZero bool
}

func (w *writer) accessOf(in *ir.Instr) access {
	t, a := opt.AccessType(in), addressOf(in, w.Uniformity)
	acc := access{Instr: in, kind: t.Int().String(), size: in.Narrow.Size(t), long: t.Size() == 8, base: w.rootName(in.Root)}
	if acc.size < 4 {
		acc.kind = [...]string{"u8", "u8", "i8", "u16", "i16"}[in.Narrow]
	}
	spread := int64(1)
	if in.Root.Space == ir.Private && w.width() > 1 {
		spread, acc.stride = int64(w.width()), acc.size
	}
	if acc.stride += a.stride; a.index != nil {
		index := w.get(a.index)
		acc.index, acc.scale = &index, a.scale*spread
		acc.fromZero = len(a.terms) == 0 && a.constant >= 0 && a.constant < max(a.scale, 1)
	}
	var terms []string
	for _, t := range a.terms {
		terms = append(terms, strings.TrimSuffix(fmt.Sprintf("%s * %d", w.get(t.value).name, t.scale*spread), " * 1"))
	}
	if len(terms) > 0 {
		acc.base += " + (" + strings.Join(terms, " + ") + ")"
	}
	if a.constant != 0 {
		acc.base += fmt.Sprintf(" + (i64)%d", a.constant*spread)
	}
	return acc
}

func (w *writer) access(in *ir.Instr) {
	switch acc := w.accessOf(in); {
	case w.structs[in] != nil && w.mask == nil:
		w.storeField(w.structs[in], in)
	case in.Op == ir.Store:
		w.store(acc)
	case in.Op != ir.Load:
		w.atomic(acc)
	case w.Of(in.Result()).Uniform():
		w.declare(w.result(in.Result()), func(int) string { return fmt.Sprintf("*(%s *)(%s)", acc.scalarType(), acc.base) })
	default:
		w.load(acc, addressOf(in, w.Uniformity).index)
	}
}

// scalarType is the C type of one thread's access.
func (a access) scalarType() string {
	if t := opt.AccessType(a.Instr); t.IsFloat() {
		return t.String()
	}
	return a.kind
}

// partAddress is the address of the first lane of part k, without the index.
func (w *writer) partAddress(a access, k int) string {
	if offset := a.stride * int64(k*w.width()/w.parts(a.long)); offset != 0 {
		return fmt.Sprintf("%s + %d", a.base, offset)
	}
	return a.base
}

// laneAddress is the address of lane j.
func (w *writer) laneAddress(a access) string {
	text := a.base
	if a.stride != 0 {
		text += fmt.Sprintf(" + (i64)j * %d", a.stride)
	}
	if a.index != nil {
		text += fmt.Sprintf(" + (i64)%s * %d", w.atLane(*a.index, "j"), a.scale)
	}
	return text
}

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
		return fmt.Sprintf("reverse_%s(load_%s(%s - %d))", opt.AccessType(a.Instr).Int(), a.kind, at, a.size*int64(w.width()/w.parts(a.long)-1))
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
	safe, idle := w.newVariable("", index.t, opt.Shape{Varying: true}), ""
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
		a.index, a.scale, a.stride = &variable{name: "0", t: ir.I32, shape: opt.Shape{Stride: 1}}, a.stride, 0
	}
	index := w.harmless(a)
	lanesPerPart := w.width() / w.parts(a.long)
	each := func() func(int) string {
		array := w.array(index)
		return typed(func(k int) string {
			return fmt.Sprintf("GATHER_%s(%s, %s, %d, %s + %d, %d)",
				opt.AccessType(a.Instr).Int(), a.kind, w.partAddress(a, k), a.stride, array, k*lanesPerPart, a.scale)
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
	if !w.overlaps || w.code.Grouped || w.mask != nil || inLoop || a.size < 4 || !a.Root.Alone || w.loads(a.Root) {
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

func (w *writer) loads(root *ir.Root) bool {
	for in := range ir.All(w.f.Body) {
		if in.Op == ir.Load && in.Root == root {
			return true
		}
	}
	return false
}

var atomicBuiltins = map[ir.Op]string{
	ir.AtomicLoad: "__atomic_load_n", ir.AtomicSwap: "__atomic_exchange_n", ir.AtomicCAS: "ATOMIC_CAS", ir.AtomicUpdate: "ATOMIC_UPDATE",
	ir.AtomicAdd: "__atomic_fetch_add", ir.AtomicAnd: "__atomic_fetch_and", ir.AtomicOr: "__atomic_fetch_or",
}

func (w *writer) atomic(a access) {
	args := []string{fmt.Sprintf("(%s *)(%s)", a.kind, w.laneAddress(a))}
	for _, v := range a.Args[1:] {
		args = append(args, w.atLane(w.get(v), "j"))
	}
	if a.Op == ir.AtomicUpdate {
		args = append([]string{fmt.Sprintf("%s_%s", ir.Op(a.Imm), a.kind)}, args...)
	}
	call := func() string {
		return fmt.Sprintf("%s(%s, __ATOMIC_RELAXED)", atomicBuiltins[a.Op], strings.Join(args, ", "))
	}
	old := w.name("a", "")
	switch {
	case w.width() == 1:
		w.declare(w.result(a.Result()), func(int) string { return call() })
	case w.needed[a.Result()]:
		w.printf("%s %s[%d] = {0};", a.kind, old, w.width())
		w.eachLane()
		w.printf("%s[j] = %s;", old, call())
		w.close()
		w.declare(w.result(a.Result()), func(k int) string {
			return fmt.Sprintf("load_%s((char *)(%s + %d))", a.kind, old, k*w.width()/w.parts(a.long))
		})
	case a.Op == ir.AtomicAdd && a.index == nil && a.stride == 0:
		// One addition serves the gang.
		w.printf("%s %s = 0;", a.kind, old)
		w.eachLane()
		w.printf("%s += %s;", old, args[1])
		w.close()
		args[1] = old
		w.printf("%s;", call())
	default:
		w.eachLane()
		w.printf("%s;", call())
		w.close()
	}
}
