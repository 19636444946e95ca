package simd

// Where each thread reads or writes, in C.
//
// Private memory is interleaved: the threads' copies of each scalar lie side by
// side, so that one offset for all of them is a whole-vector access.

import (
	"fmt"
	"strings"

	"github.com/throng/throng/internal/ir"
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
	t, a := in.AccessType(), addressOf(in, w.Uniformity)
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
	case in.Op == ir.Store && w.isShortAccess(acc) && w.get(in.Args[1]).short:
		w.storeShort(acc)
	case in.Op == ir.Load && w.isShortAccess(acc) && w.shortUses[in.Result()]:
		w.loadShort(acc)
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
	if t := a.Instr.AccessType(); t.IsFloat() {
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
