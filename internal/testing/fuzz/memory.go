package fuzz

// What a kernel captures, and the patterns in which it indexes slices.

import (
	"fmt"
	"strings"
)

// An input is a slice that kernels only read.
type input struct {
	name  string
	elem  scalar
	roomy bool // it has 4n+256 elements, not n
}

// An output is a slice of which each thread owns some elements.
type output struct {
	name  string
	elem  scalar
	index string // of an owned element, with # for a number below each
	each  int
}

func (g *generator) input(t scalar) *input {
	for _, in := range g.inputs {
		if in.elem == t && g.chance(75) {
			return in
		}
	}
	return g.newInput(t, g.chance(55))
}

func (g *generator) newInput(t scalar, roomy bool) *input {
	in := &input{g.name("in"), t, roomy}
	length := "n"
	if in.roomy {
		length = "4*n+256"
	}
	g.capture("%s := batch.Input[%s](e, %s)", in.name, t, length)
	g.inputs = append(g.inputs, in)
	return in
}

func (g *generator) output(t scalar) *output {
	for _, out := range g.outputs {
		if out.elem == t && g.chance(75) {
			return out
		}
	}
	out := &output{name: g.name("out"), elem: t, each: 1}
	switch {
	case g.chance(30):
		out.each = g.between(2, 4)
		out.index = pick(g, fmt.Sprintf("%d*i+#", out.each), "#*n+i")
	case g.chance(65):
		out.index = "i"
	case g.twoD:
		out.index = pick(g, "x*h+y", "y*w+w-1-x", "(h-1-y)*w+x")
	default:
		out.index = pick(g, "n-1-i", "i%w*h+i/w", "(i+5)%n")
	}
	g.addOutput(out)
	return out
}

func (g *generator) addOutput(out *output) {
	g.capture("%s := batch.Output[%s](e, %d*n)", out.name, out.elem, out.each)
	g.outputs = append(g.outputs, out)
}

// element returns the owned element with a number.
func (out *output) element(k string) string {
	return fmt.Sprintf("%s[%s]", out.name, strings.Replace(out.index, "#", k, 1))
}

// owned returns an element that no other thread touches.
func (g *generator) owned(out *output) string {
	k := fmt.Sprint(g.rand.IntN(out.each))
	if out.each > 1 && g.chance(30) {
		k = fmt.Sprintf("int(uint(%s)%%%d)", g.atom(g.integerType()), out.each)
	}
	return out.element(k)
}

// captured returns a captured scalar, in [0, 16) if small.
func (g *generator) captured(t scalar, small bool) string {
	for _, v := range g.scalars {
		if v.elem == t && v.small == small && g.chance(60) {
			return v.name
		}
	}
	v := &variable{name: g.name("c"), elem: t, small: small}
	maker := "Scalar"
	if small {
		maker = "Small"
	}
	g.capture("%s := batch.%s[%s](e)\n_ = %[1]s", v.name, maker, t)
	g.scalars = append(g.scalars, v)
	return v.name
}

// offset returns an int in [0, 16), possibly a constant.
func (g *generator) offset() string {
	if v := g.find(func(v *variable) bool { return v.small }); v != nil && g.chance(70) {
		v.unread = false
		return v.name
	}
	if g.chance(30) {
		return g.captured(tInt, true)
	}
	return fmt.Sprint(g.between(1, 9))
}

// bound returns a uniform int, most often within the range of the thread index.
func (g *generator) bound() string {
	switch g.rand.IntN(6) {
	case 0:
		return g.captured(tInt, false)
	case 1:
		return fmt.Sprintf("(%s - %s)", pick(g, "n", "w"), g.offset())
	case 2:
		return g.offset()
	}
	return pick(g, "w", "h", "(n / 2)", "(w / 2)", "(w - 1)", "32", "17")
}

func (g *generator) threadIndex() string {
	if g.twoD {
		return pick(g, "i", "x", "x", "y")
	}
	return "i"
}

// affine returns an int that follows the thread index in a way that stride and
// range analysis may know, and that may wrap where they must notice.
func (g *generator) affine() string {
	i := g.threadIndex()
	switch g.rand.IntN(9) {
	case 0, 1:
		return fmt.Sprintf("(%s %s %s)", i, pick(g, "+", "-"), g.bound())
	case 2:
		return fmt.Sprintf("(%s - %s)", g.bound(), i)
	case 3:
		return fmt.Sprintf("(%s*%s + %s)", i, g.bound(), g.offset())
	case 4:
		return fmt.Sprintf("(%s %s %s)", i, pick(g, "%", "/"), pick(g, "w", "h", "3", "8"))
	case 5:
		edge := pick(g, "120", "250", "32760", "65530", "1<<31 - 20", "1<<32 - 20", "1<<63 - 20")
		return fmt.Sprintf("int(%s(%s + (%s)))", pick(g, integers...), i, edge)
	}
	return i
}

// load returns an element of in.
func (g *generator) load(in *input) string {
	return fmt.Sprintf("%s[%s]", in.name, g.inputIndex(in))
}

func (g *generator) inputIndex(in *input) string {
	switch {
	case g.takeRisk():
		if g.chance(75) {
			return g.affine()
		}
		return g.atom(g.integerType())
	case g.uniform && in.roomy:
		return g.offset()
	case g.uniform:
		return pick(g, "0", "n-1", "w-1")
	case in.roomy && g.chance(60):
		form := pick(g, "i+#", "i+#", "i+16-#", "2*i+#", "3*i+#", "4*i+#", "n-i+#", "uint8(i+240+#)", "i/2+#", "#*w/4+i")
		return strings.Replace(form, "#", g.offset(), 1)
	}
	switch g.rand.IntN(10) {
	case 0, 1:
		return fmt.Sprintf("min(max(%s, 0), n-1)", g.affine())
	case 2:
		return fmt.Sprintf("uint(%s) %% uint(len(%s))", g.atom(g.integerType()), in.name)
	case 3:
		return pick(g, "i%w", "i/w", "i/w*w", "i&^3")
	case 4:
		return pick(g, "n-1-i", "(i+1)%n", "max(i-1, 0)", "min(i+1, n-1)")
	case 5, 6:
		if g.twoD {
			return pick(g, "x", "y", "x*h+y", "y*w+max(x-1, 0)", "min(y+1, h-1)*w+min(x+2, w-1)")
		}
	}
	return "i"
}

// guardedLoad reads at an index that only its guard keeps in range.
func (g *generator) guardedLoad() bool {
	if !g.inKernel {
		return false
	}
	in := g.input(g.numberType())
	guard := pick(g, "k >= 0 && k < len(#)", "uint(k) < uint(len(#))", "0 <= k && k < n", "k > 0 && k <= n-1")
	g.line("if k := %s; %s {\n%s\n}", g.affine(), strings.Replace(guard, "#", in.name, 1), g.fold(in.name+"[k]", in.elem))
	return true
}

func (g *generator) store() bool {
	switch {
	case !g.inKernel:
		return false
	case g.record != nil && g.chance(40):
		x := g.owned(g.output(scalar{name: g.record.name}))
		if g.chance(50) {
			g.line("%s = %s", x, g.recordValue())
		} else {
			g.assignTo(g.field(x))
		}
	default:
		out := g.output(g.anyType())
		g.assignTo(g.owned(out), out.elem)
	}
	return true
}
