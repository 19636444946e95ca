package fuzz

// The types that kernels use, with their constants and conversions.

import (
	"fmt"
	"strings"
)

type class int

const (
	signed class = iota
	unsigned
	floating
	boolean
)

// A scalar is a predeclared type.
type scalar struct {
	name  string
	class class
	bits  int
}

var (
	tInt     = scalar{"int", signed, 64}
	tInt8    = scalar{"int8", signed, 8}
	tInt16   = scalar{"int16", signed, 16}
	tInt32   = scalar{"int32", signed, 32}
	tUint8   = scalar{"uint8", unsigned, 8}
	tUint32  = scalar{"uint32", unsigned, 32}
	tUint64  = scalar{"uint64", unsigned, 64}
	tFloat32 = scalar{"float32", floating, 32}
	tFloat64 = scalar{"float64", floating, 64}
	tBool    = scalar{"bool", boolean, 8}

	integers = []scalar{
		tInt, tInt8, tInt16, tInt32, {"int64", signed, 64},
		{"uint", unsigned, 64}, tUint8, {"uint16", unsigned, 16}, tUint32, tUint64, {"uintptr", unsigned, 64},
	}
)

func (t scalar) String() string  { return t.name }
func (t scalar) isInteger() bool { return t.class == signed || t.class == unsigned }

// choosePalette keeps a kernel to few types, or it would be all conversions.
func (g *generator) choosePalette() {
	g.digest = pick(g, tUint32, tUint32, tUint64)
	g.palette = []scalar{pick(g, tInt, tInt32, pick(g, integers...)), pick(g, integers...)}
	if g.chance(55) {
		g.palette = append(g.palette, pick(g, tFloat32, tFloat32, tFloat64))
	}
	if g.chance(10) {
		g.palette = append(g.palette, tFloat32, tFloat64)
	}
}

func (g *generator) integerType() scalar {
	if g.chance(8) {
		return pick(g, integers...)
	}
	return pick(g, g.palette[:2]...)
}

func (g *generator) numberType() scalar {
	if t := pick(g, g.palette...); t.class == floating {
		return t
	}
	return g.integerType()
}

func (g *generator) anyType() scalar {
	if g.chance(8) {
		return tBool
	}
	return g.numberType()
}

// constant returns an untyped constant that fits the number type t and is not zero.
func (g *generator) constant(t scalar) string {
	if t.class == floating {
		return pick(g, "0.5", "2", "3", "0.1", "1", "1.5", "(-1)", "(-0.75)", "255", "1e-3", "1e10", "7.25")
	}
	width := t.bits
	if t.class == signed {
		width--
	}
	top := ^uint64(0) >> (64 - width)
	v := pick(g, g.rand.Uint64N(9)+1, g.rand.Uint64N(100)+1, 1<<g.rand.IntN(width), g.rand.Uint64N(top)+1, top)
	switch {
	case t.class == unsigned || g.chance(75):
		return fmt.Sprint(v)
	case v == top:
		v++
	}
	return fmt.Sprintf("(-%d)", v)
}

// convert turns x, which is not constant, from one type into another.
func (g *generator) convert(x string, from, to scalar) string {
	switch {
	case from == to:
		return x
	case from.class == boolean:
		return fmt.Sprintf("batch.If[%s](%s, %s, %s)", to, x, g.constant(to), g.constant(to))
	case to.class == boolean && from.class == floating:
		return fmt.Sprintf("(%s > 1)", x)
	case to.class == boolean:
		return fmt.Sprintf("(%s&%d != 0)", x, pick(g, 1, 2, 4, 16))
	case from.class == floating && to.class == signed:
		return fmt.Sprintf("%s(batch.Fit(%s, -0x1p%d, 0x1p%[3]d))", to, x, to.bits-1)
	case from.class == floating && to.class == unsigned:
		return fmt.Sprintf("%s(batch.Fit(%s, 0, 0x1p%d))", to, x, to.bits)
	}
	return fmt.Sprintf("%s(%s)", to, x)
}

// fold returns a statement that makes the digest depend on x.
func (g *generator) fold(x string, t scalar) string {
	switch t.class {
	case boolean:
		return fmt.Sprintf("acc = acc*31 + batch.If[%s](%s, 1, 2)", g.digest, x)
	case floating:
		x = fmt.Sprintf("batch.Bits%d(%s)", t.bits, x)
	}
	if t.bits > g.digest.bits {
		x = fmt.Sprintf("%s + (%[1]s>>32)*3", x)
	}
	return fmt.Sprintf("acc = acc*31 + %s(%s)", g.digest, x)
}

// A record is a struct type. Its fields are F0, F1 and so on.
type record struct {
	name   string
	fields []scalar
}

// recordType returns the kernel's one struct type.
func (g *generator) recordType() *record {
	if g.record == nil {
		g.record = &record{name: g.globalName("record")}
		var fields []string
		for k := range g.between(2, 4) {
			t := g.anyType()
			g.record.fields = append(g.record.fields, t)
			fields = append(fields, fmt.Sprintf("F%d %s", k, t))
		}
		g.decls = append(g.decls, fmt.Sprintf("type %s struct {\n%s\n}", g.record.name, strings.Join(fields, "\n")))
	}
	return g.record
}

// field selects a field of the record x.
func (g *generator) field(x string) (string, scalar) {
	k := g.rand.IntN(len(g.recordType().fields))
	return fmt.Sprintf("%s.F%d", x, k), g.record.fields[k]
}
