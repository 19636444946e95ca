package linker

// Equality of values in memory, for the front end and for the dynamic types of interfaces.

import (
	"reflect"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/ir/layout"
)

// Equal builds Go's == on the values of type t at p and q.
func Equal(b *ir.Builder, t *layout.Type, p, q *ir.Value) *ir.Value {
	return b.Block([]ir.Type{ir.Bool}, func(done *ir.Instr) {
		comparer{b, done}.compare(t, p, q)
		b.Br(done, b.Bool(true))
	})[0]
}

// A comparer leaves its block with false at the first difference.
type comparer struct {
	*ir.Builder
	done *ir.Instr
}

func (c comparer) require(op ir.Op, x, y *ir.Value) {
	c.If(c.Op(ir.Not, c.Op(op, x, y)), func() { c.Br(c.done, c.Bool(false)) })
}

func (c comparer) compare(t *layout.Type, p, q *ir.Value) {
	b := c.Builder
	elements := func(elem *layout.Type, n, p, q *ir.Value) {
		b.Times(n, func(i *ir.Value) { c.compare(elem, b.Index(p, i, elem.Size), b.Index(q, i, elem.Size)) })
	}
	switch t.Kind {
	case reflect.Struct:
		for _, f := range t.Fields {
			if f.Name != "_" {
				c.compare(f.Type, b.Offset(p, f.Offset), b.Offset(q, f.Offset))
			}
		}
	case reflect.Array:
		elements(t.Elem, b.Int(t.Len), p, q)
	case reflect.String:
		// Strings are mostly compared with what all threads share, and that is mostly on the right.
		n := word(b, ir.I64, q, 1)
		c.require(ir.Eq, word(b, ir.I64, p, 1), n)
		elements(byteType, n, word(b, ir.Ptr, p, 0), word(b, ir.Ptr, q, 0))
	case reflect.Interface:
		typ := word(b, ir.Ptr, p, 0)
		c.require(ir.Eq, typ, word(b, ir.Ptr, q, 0))
		b.Block(nil, func(same *ir.Instr) {
			b.If(b.OpConst(ir.Eq, typ, 0), func() { b.Br(same) })
			equal := b.Value(ir.Invoke, ir.Bool, ir.Attrs{Sym: ir.MethodEqual}, typ, word(b, ir.Ptr, p, 1), word(b, ir.Ptr, q, 1))
			c.require(ir.Eq, equal, b.Bool(true))
			b.Br(same)
		})
	case reflect.Pointer, reflect.Chan, reflect.UnsafePointer:
		c.require(ir.Eq, word(b, ir.Ptr, p, 0), word(b, ir.Ptr, q, 0))
	default:
		scalar, narrow, count := Scalars(t.Kind)
		op := ir.Eq
		if scalar.IsFloat() {
			op = ir.FEq
		}
		for i := range count {
			at := i * scalar.Size()
			c.require(op, b.Load(scalar, narrow, b.Offset(p, at)), b.Load(scalar, narrow, b.Offset(q, at)))
		}
	}
}

func isComparable(t *layout.Type) bool {
	for _, f := range t.Fields {
		if !isComparable(f.Type) {
			return false
		}
	}
	if t.Kind == reflect.Array {
		return isComparable(t.Elem)
	}
	return t.Kind != reflect.Slice && t.Kind != reflect.Map && t.Kind != reflect.Func
}
