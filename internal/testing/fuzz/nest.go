package fuzz

// Small loop nests of a constant size, as linear algebra and image processing have them.

import (
	"fmt"
	"strings"
)

func (g *generator) nest() {
	shapes := []func(){g.blocksByValue, g.bestByIndex, g.window, g.channels, g.unpackWords}
	if g.twoD {
		shapes = append(shapes, g.product, g.product, g.product, g.product)
	}
	for range pick(g, 1, 1, 2) {
		g.line("{")
		pick(g, shapes...)()
		g.line("}")
	}
}

// many captures a slice, which may be one element short.
func (g *generator) many(t scalar, size string) string {
	name := g.name("m")
	if g.panics && g.chance(30) {
		size = fmt.Sprintf("max(%s-1, 0)", size)
	}
	g.capture("%s := batch.Many[%s](e, %s)", name, t, size)
	return name
}

// product has each row of threads walk the same panel, or one that only looks the same.
func (g *generator) product() {
	t, depth := pick(g, tFloat32, tFloat32, tFloat64, tInt32, tInt, tInt8), pick(g, 2, 7, 32, 33, 40)
	to, a, b := g.widerThan(t), g.many(t, fmt.Sprint("h*", depth)), g.many(t, fmt.Sprintf("(max(w, 70)+h)*%d", depth))
	index := pick(g, "x*D+k", "x*D+k", "x*D+D-1-k", "k*max(w, 70)+x", "k*70+x%70", "(w-1-x)*D+k", "x/2*D+k", "(x+y&1)*D+k", "min(x, y+3)*D+k")
	loop := fmt.Sprintf("for k := range D {\ns += %s(%[1]s(%s[y*D+k]) * %[1]s(%[3]s[%s]))\n}", to, a, b, index)
	if g.chance(40) {
		loop = fmt.Sprintf("if %s {\n%s\n}", pick(g, "y%3 != 0", "x >= y", "y > 2", "(x+y)&4 == 0", "x != 5"), loop)
	}
	g.line("var s %s\n%s", to, strings.ReplaceAll(loop, "D", fmt.Sprint(depth)))
	if g.chance(40) {
		c := g.name("m")
		g.capture("%s := batch.Compared(e, batch.Many[%s](e, n))", c, to)
		g.line("%s[i] += s", c)
	}
	g.line("%s", g.fold("s", to))
}

// blocksByValue takes dot products of copies of arrays, one of which may be written meanwhile.
func (g *generator) blocksByValue() {
	t, to, size, count := pick(g, tInt8, tInt8, tUint8, tInt16), pick(g, tInt32, tInt32, tInt), pick(g, 4, 16, 32, 40), g.between(1, 3)
	blocks, shared := g.name("blocks"), g.many(pick(g, t, tInt8, tUint8), fmt.Sprint(size*count))
	g.capture("%s := batch.Compared(e, batch.Input[[%d]%s](e, n*%d))", blocks, size, t, count)
	change := pick(g, "", "", "", "b[j] = 1", "if j == 1 {\nb = "+blocks+"[i*C]\n}", blocks+"[i*C+j][2]++")
	term := pick(g, "T(b[k]) * T(X[j*S+k])", "(T(b[k])&15 - 8) * T(X[j*S+k])", "T(b[k]) * T(b[k])", "T(b[k]>>2) * T(b[S-1-k])", "T(b[k]) * (s & 7)")
	text := fmt.Sprintf("for j, b := range %s[i*C:][:C] {\n%s\nvar s T\nfor k := range S {\ns += %s\n}\n", blocks, change, term)
	g.line("%s%s\n_ = j\n}", strings.NewReplacer("T", to.String(), "X", shared, "S", fmt.Sprint(size), "C", fmt.Sprint(count)).Replace(text), g.fold("s", to))
	g.line("_ = %s", shared)
}

func (g *generator) bestByIndex() {
	t, length := g.rowType(), g.name("cols")
	g.capture("%s := batch.Length(e, n)", length)
	a, first := g.many(t, "n*"+length), pick(g, "0", "0", length+"-1")
	if g.panics {
		first = pick(g, first, "i%5-1")
	}
	g.line("best := %s\nfor k := %d; k < %s; k++ {\nif %s[i*%[3]s+k] %[5]s %[4]s[i*%[3]s+best] {\nbest = %[6]s\n}\n}\n%s",
		first, g.between(0, 1), length, a, pick(g, "<", ">", ">=", "!="), pick(g, "k", "k", "k", "k/2"), g.fold("best", tInt))
}

// window has a counter that starts near the thread's own index.
func (g *generator) window() {
	t, radius, at, end := g.rowType(), pick(g, "1", "4", "20", g.captured(tInt, true)), "i", "n"
	if g.twoD {
		at, end = "x", "w"
	}
	header := pick(g, "j := max(A-R, 0); j <= min(A+R, E-1); j++", "j := A; j < A+R; j++", "j := A+R; j > A; j -= 2", "j := A+1; j != A+R+1; j++")
	g.line("count := 0\nfor %s {\n%s\ncount++\n}\n%s", strings.NewReplacer("A", at, "R", radius, "E", end).Replace(header),
		g.fold(g.many(t, "n+21")+"[j]", t), g.fold("count", tInt))
}

// channels stores each of a pixel's before it gathers the next, perhaps from where it stores.
func (g *generator) channels() {
	t, count, keys, out := pick(g, tUint8, tUint8, tInt16, tFloat32), pick(g, 2, 3, 4, 4), g.name("keys"), g.name("m")
	g.capture("%s := batch.Keys(e, n, 50)\n%s := batch.Compared(e, batch.Many[%s](e, n*%d))", keys, out, t, count)
	in := g.many(t, fmt.Sprint(51*count))
	other := pick(g, in+"[(k+1)*C+c]", in+"[(k+1)*C+c]", in+"[k*C+C-1-c]", out+"[i*C]")
	text := fmt.Sprintf("k := int(%s[i])\nfor c := range C {\n%s[i*C+c] = %s[k*C+c] + %s\n}", keys, out, in, other)
	g.line("%s", strings.ReplaceAll(text, "C", fmt.Sprint(count)))
}

// unpackWords puts bytes together in some order.
func (g *generator) unpackWords() {
	to, in := pick(g, tUint32, tInt32, tInt), g.many(pick(g, tUint8, tUint8, tInt8), "8*n+8")
	g.line("b := %s[%s:]\n_ = b[3]", in, pick(g, "4*i", "8*i", "i*11/8"))
	var parts []string
	for k := range 4 {
		parts = append(parts, fmt.Sprintf("%s(b[%d])%s<<%d", to, k, pick(g, "", "", "", ">>3", "&0x5c"), pick(g, 8*k, 8*k, 24-8*k, 8*k+5)))
	}
	g.line("%s", g.fold("("+strings.Join(parts, " | ")+")", to))
}
