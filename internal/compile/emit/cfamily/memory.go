package cfamily

// Loads, stores and atomics.

import (
	"fmt"
	"strings"

	"github.com/throng/throng/internal/ir"
)

// An address is a byte offset, taken apart into the indices that make it up.
type address struct {
	terms    []term
	constant int64
	absorbed []*ir.Value // the sums and products between the offset and its terms
}

type term struct {
	index *ir.Value
	scale int64
}

func addressOf(access *ir.Instr) address {
	const maxDepth, maxScale = 8, 1 << 30
	var a address
	var split func(v *ir.Value, depth int)
	split = func(v *ir.Value, depth int) {
		switch op := v.Op(); {
		case v.IsConst:
			a.constant += v.Bits
		case op == ir.Add && depth < maxDepth && access.AccessSize() > 1:
			a.absorbed = append(a.absorbed, v)
			split(v.Arg(0), depth+1)
			split(v.Arg(1), depth+1)
		case op == ir.Mul && v.Arg(1).IsConst && v.Arg(1).Unsigned() <= maxScale:
			a.absorbed, a.terms = append(a.absorbed, v), append(a.terms, term{v.Arg(0), v.Arg(1).Bits})
		default:
			a.terms = append(a.terms, term{v, 1})
		}
	}
	split(access.Args[0], 0)
	return a
}

func (a address) operands() []*ir.Value {
	var values []*ir.Value
	for _, t := range a.terms {
		values = append(values, t.index)
	}
	return values
}

// counts reports whether every part of the address is a multiple of size.
func (a address) counts(size int64) bool {
	for _, t := range a.terms {
		if t.scale%size != 0 {
			return false
		}
	}
	return a.constant%size == 0
}

// elementOf is the C type of what an access reads or writes.
func elementOf(in *ir.Instr) string {
	t := in.AccessType()
	if t == ir.Bool {
		return "u8"
	}
	return [...]string{t.String(), "u8", "i8", "u16", "i16"}[in.Narrow]
}

// index writes an address in units of a size.
func (w *writer) index(a address, unit int64) string {
	var parts []string
	for _, t := range a.terms {
		if part := w.get(t.index); t.scale == unit {
			parts = append(parts, part)
		} else {
			parts = append(parts, fmt.Sprintf("%s * %d", part, t.scale/unit))
		}
	}
	if a.constant != 0 || parts == nil {
		parts = append(parts, literal(&ir.Value{Type: ir.I64, Bits: a.constant / unit}))
	}
	return strings.Join(parts, " + ")
}

// place is the variable that an access reads or writes.
func (w *writer) place(in *ir.Instr) string {
	a, element, root := addressOf(in), elementOf(in), w.roots[in.Root]
	pointer := w.pointerTo(in.Root, element)
	if w.elements[in.Root] != element && in.AccessSize() > 1 && !in.Root.Stable {
		// What is written as one type may be read as another, which C does not expect.
		pointer = w.pointerTo(in.Root, w.Dialect.aliasing+element)
	}
	switch size := in.AccessSize(); {
	case !a.counts(size):
		return fmt.Sprintf("*(%s)((%s)%s + (%s))", pointer, w.pointerTo(in.Root, "u8"), root, w.index(a, 1))
	case w.elements[in.Root] != element:
		root = fmt.Sprintf("((%s)%s)", pointer, root)
		fallthrough
	default:
		return fmt.Sprintf("%s[%s]", root, w.index(a, size))
	}
}

func (w *writer) store(in *ir.Instr) {
	value := w.get(in.Args[1])
	if in.AccessSize() < 4 {
		value = fmt.Sprintf("(%s)%s", elementOf(in), value)
	}
	w.line("%s = %s;", w.place(in), value)
}

func (w *writer) access(in *ir.Instr) string {
	switch t := in.Result().Type; {
	case in.Op.IsAtomic():
		args := w.operands(in)
		args[0] = "&" + w.place(in)
		operation := strings.TrimPrefix(atomicOperation(in).String(), "atomic")
		return fmt.Sprintf("%s_%s_%s(%s)", in.Root.Space, operation, t, strings.Join(args, ", "))
	case t == ir.Bool:
		return w.place(in) + " != 0"
	case in.Narrow != ir.Whole && w.needs(CrashesOnBytes):
		return "veil_i32(" + w.place(in) + ")"
	}
	return w.place(in)
}
