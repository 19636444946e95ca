package c

// Types and constants.

import (
	"fmt"
	"math"
	"strings"

	"github.com/throng/throng/internal/ir"
)

// inMaskRegister reports whether a type is held as an integer, with a bit for each lane and zeros above.
func inMaskRegister(t ir.Type) bool { return t.IsVector() && t.Elem() == ir.Bool }

func (p *printer) typeName(t ir.Type) string {
	switch {
	case t == ir.Bool:
		return "_Bool"
	case inMaskRegister(t):
		return fmt.Sprint("u", max(t.Lanes(), 8))
	case t.IsMask():
		t = t.Int()
	}
	if t.IsVector() {
		p.vectors[t] = true
	}
	return t.String()
}

// unsigned names the unsigned type whose elements are as wide as t's.
func (p *printer) unsigned(t ir.Type) string {
	if t == ir.Ptr || t == ir.Bool {
		return "u64"
	}
	return "u" + p.typeName(t.Int())[1:]
}

// typedef defines a vector, its unsigned twin, and a macro that fills it with a scalar.
func typedef(t ir.Type) string {
	text := fmt.Sprintf("VECTOR(%s, %d);\n", t.Elem(), t.Lanes())
	if t.IsInt() {
		text += fmt.Sprintf("VECTOR(u%d, %d);\n", t.Bits(), t.Lanes())
	}
	return text + fmt.Sprintf("#define splat_%s(x) (%[1]s){x%s}\n", t, strings.Repeat(", x", t.Lanes()-1))
}

// each returns a vector that has an expression in each lane.
func (p *printer) each(t ir.Type, lane func(j int) string) string {
	lanes := make([]string, t.Lanes())
	for j := range lanes {
		lanes[j] = lane(j)
	}
	return fmt.Sprintf("((%s){%s})", p.typeName(t), strings.Join(lanes, ", "))
}

func (p *printer) values(values []*ir.Value) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = p.value(v)
	}
	return texts
}

// value returns an expression that needs no parentheses.
func (p *printer) value(v *ir.Value) string {
	switch t := v.Type; {
	case !v.IsConst:
		return p.names[v]
	case inMaskRegister(t):
		return fmt.Sprintf("((%s)%#x)", p.typeName(t), v.Bits*allLanes(t))
	case t.IsMask():
		return fmt.Sprintf("(splat_%s(%d))", p.typeName(t), v.Bits)
	case t.IsVector():
		return fmt.Sprintf("(splat_%s(%s))", p.typeName(t), literal(t.Elem(), v.Bits))
	}
	return literal(v.Type, v.Bits)
}

func (p *printer) constants(t ir.Type, lanes []int) string {
	if !inMaskRegister(t) {
		return p.each(t, func(j int) string { return literal(t.Elem(), int64(lanes[j])) })
	}
	bits := 0
	for j, lane := range lanes {
		bits |= lane << j
	}
	return fmt.Sprintf("%#x", bits)
}

func allLanes(t ir.Type) int64 { return 1<<t.Lanes() - 1 }

func literal(t ir.Type, bits int64) string {
	switch x := (&ir.Value{Type: t, Bits: bits}).Float(); {
	case t.IsFloat() && (math.IsNaN(x) || math.IsInf(x, 0)):
		return fmt.Sprintf("CAST(%s, %s, %s)", t, t.Int(), literal(t.Int(), bits))
	case t == ir.F32:
		return fmt.Sprintf("(%xf)", x)
	case t == ir.F64:
		return fmt.Sprintf("(%x)", x)
	case t == ir.Bool || t == ir.I32 && bits >= 0:
		return fmt.Sprint(bits)
	case bits == math.MinInt64:
		return "((i64)1 << 63)"
	}
	return fmt.Sprintf("((%s)%d)", t, bits)
}
