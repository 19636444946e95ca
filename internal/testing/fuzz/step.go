package fuzz

// What a pass does with each element of a row.

import "fmt"

func (g *generator) step(p *pass) {
	if p.relaxed {
		pick(g, g.exactSum, g.exactSum, g.exactSum, g.count, g.extreme)(p)
		return
	}
	pick(g,
		g.sum, g.sum, g.sum, g.sum, g.extreme, g.extreme, g.combineBits, g.count, g.argExtreme,
		g.mapRow, g.mapRow, g.mapRow, g.carryInMemory, g.carryInVariable, g.findFirst,
	)(p)
}

func (g *generator) element(p *pass, t scalar) string {
	return g.someRow(p.walk, t, readRow, false).at(p.k)
}

// result declares a variable that the pass updates.
func (g *generator) result(p *pass, t scalar, initial string) string {
	v := &variable{name: g.name("v"), elem: t, readOnly: true, unread: true}
	g.line("%s := %s(%s)", v.name, t, initial)
	p.made = append(p.made, v)
	return v.name
}

// widerThan returns a type in which to add up elements.
func (g *generator) widerThan(t scalar) scalar {
	if t.class == floating {
		return pick(g, t, t, t, tFloat64)
	}
	return pick(g, t, tInt32, tInt32, tInt32, tUint32, tInt, tFloat32)
}

// term returns a value of one type that is made from elements of another.
func (g *generator) term(p *pass, from, to scalar, kind rowKind) string {
	x := fmt.Sprintf("%s(%s)", to, g.someRow(p.walk, from, kind, false).at(p.k))
	if g.chance(35) {
		return x
	}
	if from.bits == 8 && g.chance(25) {
		from = pick(g, tInt8, tUint8)
	}
	y := fmt.Sprintf("%s(%s)", to, g.someRow(p.walk, from, kind, true).at(p.k))
	forms := []string{"%[3]s(%[1]s*%[2]s)", "%[3]s(%[1]s*%[2]s)", "%[3]s((%[1]s-%[2]s)*(%[1]s-%[2]s))", "%[3]s(max(%[1]s, %[2]s)-min(%[1]s, %[2]s))"}
	if to.isInteger() {
		forms = append(forms, "%[3]s((%[1]s&15-8)*%[2]s)", "%[3]s(%[1]s>>2^%[2]s)", "(%[1]s*%[3]s("+p.k+")+%[2]s)")
	} else if kind == exactRow {
		forms = append(forms, "%[1]s*%[3]s(%[2]s)") // which may be fused
	}
	return fmt.Sprintf(pick(g, forms...), x, y, to)
}

// test returns a condition on an element.
func (g *generator) test(p *pass) string {
	t := g.rowType()
	x := g.element(p, t)
	if t.isInteger() && g.chance(40) {
		return fmt.Sprintf("%s&%d == 1", x, pick(g, 1, 3, 31))
	}
	y := pick(g, "0", "10", "")
	if y == "" {
		y = g.someRow(p.walk, t, readRow, true).at(p.k)
	}
	return fmt.Sprintf("%s %s %s", x, pick(g, "<", "<=", ">", "==", "!="), y)
}

// perhaps puts a statement under a condition, now and then.
func (g *generator) perhaps(p *pass, percent int, statement string) {
	if g.chance(percent) {
		statement = fmt.Sprintf("if %s {\n%s\n}", g.test(p), statement)
	}
	p.add("%s", statement)
}

func (g *generator) sum(p *pass) {
	from := g.rowType()
	to := g.widerThan(from)
	g.perhaps(p, 15, fmt.Sprintf("%s %s %s", g.result(p, to, pick(g, "0", "0", "i")), pick(g, "+=", "+=", "+=", "-="), g.term(p, from, to, readRow)))
}

func (g *generator) exactSum(p *pass) {
	t, initial := pick(g, tFloat32, tFloat32, tFloat64), pick(g, "0", "0", "i&7", "math.Copysign(0, -1)")
	g.perhaps(p, 15, fmt.Sprintf("%s %s %s", g.result(p, t, initial), pick(g, "+=", "+=", "+=", "-="), g.term(p, t, t, exactRow)))
}

func (g *generator) count(p *pass) {
	g.perhaps(p, 100, g.result(p, pick(g, tInt, tInt32, tUint8), "0")+"++")
}

func (g *generator) extreme(p *pass) {
	t := g.rowType()
	x, best := g.element(p, t), g.result(p, t, pick(g, "0", "100", "i"))
	if g.chance(50) {
		p.add("%s = %s(%[1]s, %[3]s)", best, pick(g, "min", "max"), x)
	} else {
		p.add("if %s %s %s {\n%[3]s = %[1]s\n}", x, pick(g, "<", ">", ">", ">="), best)
	}
}

func (g *generator) argExtreme(p *pass) {
	t, index := g.rowType(), pick(g, tInt, tInt32)
	x, best, at := g.element(p, t), g.result(p, t, pick(g, "0", "100")), g.result(p, index, "-1")
	p.add("if %s %s %s {\n%[3]s, %s = %[1]s, %[5]s(%s)\n}", x, pick(g, "<", ">", ">", ">="), best, at, index, p.k)
}

func (g *generator) combineBits(p *pass) {
	t := pick(g, tUint8, tInt16, g.integerType())
	op := pick(g, "&=", "|=", "^=", "*=")
	g.perhaps(p, 10, fmt.Sprintf("%s %s (%s | 1)", g.result(p, t, "127"), op, g.term(p, t, t, readRow)))
}

// mapRow writes each element, perhaps with what an earlier pass has found.
func (g *generator) mapRow(p *pass) {
	from := g.rowType()
	to := pick(g, from, from, g.widerThan(from))
	out, x := g.someRow(p.walk, to, ownRow, false), g.term(p, from, to, readRow)
	if len(p.results) > 0 {
		v := pick(g, p.results...)
		x = fmt.Sprintf("%s(%s %s %s)", to, x, pick(g, "*", "-"), g.convert(v.name, v.elem, to))
	}
	at := p.k
	if g.chance(10) {
		at = fmt.Sprintf("%s-1-%s", p.length, p.k)
	}
	g.perhaps(p, 25, fmt.Sprintf("%s %s %s", out.at(at), pick(g, "=", "=", "+="), x))
}

// carryInMemory has iterations depend on each other through the row, or through another slice that overlaps it.
func (g *generator) carryInMemory(p *pass) {
	t := g.rowType()
	x, distance := g.element(p, t), pick(g, "1", "1", "3", "8", "15", "")
	if distance == "" {
		distance = g.captured(tInt, true)
	}
	if p.padded {
		first, second := &row{slice: g.name("m"), start: p.start}, &row{slice: g.name("m"), start: p.start}
		g.capture("%s := batch.Compared(e, batch.Many[%s](e, %s))\n%s := %[1]s[%[5]s:]", first.slice, t, p.size, second.slice, distance)
		if g.chance(50) {
			first, second = second, first
		}
		p.add("%s = %s + %s", first.at(p.k), second.at(p.k), x)
		return
	}
	out := g.someRow(p.walk, t, ownRow, false)
	other := pick(g, p.k+"-"+distance, p.k+"+"+distance, p.k+"/(1+"+distance+")", p.k+"&0+"+distance)
	to, from := out.at(p.k), out.at(other)
	if g.chance(30) {
		to, from = from, to
	}
	p.add("if uint(%s) < uint(%s) {\n%s = %s + %s\n}", other, p.length, to, from, x)
}

// carryInVariable looks like a reduction, but is none.
func (g *generator) carryInVariable(p *pass) {
	t := g.rowType()
	x, v := g.element(p, t), g.result(p, t, "1")
	switch g.rand.IntN(5) {
	case 0:
		p.add("%s += %s\n%s = %[1]s", v, x, g.someRow(p.walk, t, ownRow, false).at(p.k))
	case 1:
		p.add("%s += %s - %s\n%[3]s = %[2]s", g.result(p, t, "0"), x, v)
	case 2:
		g.perhaps(p, 70, v+" = "+x)
	default:
		p.add(pick(g, "%s = %s(%[1]s*3) + %[3]s", "%s = %s(%s) - %[1]s", "%s = %s(max(%[1]s+%[3]s, 0))"), v, t, x)
	}
}

func (g *generator) findFirst(p *pass) {
	t := g.rowType()
	x, index := g.element(p, t), pick(g, tInt, tInt32)
	when := x + pick(g, " == 1", " > 100")
	if g.chance(30) {
		when = x + " == " + g.someRow(p.walk, t, readRow, true).at(p.k)
	}
	p.add("if %s {\n%s = %s(%s)\n%s\n}", when, g.result(p, index, "-1"), index, p.k, pick(g, "break", "break", "continue"))
}

// riskyStep may fail at some iteration, of some threads.
func (g *generator) riskyStep(p *pass) {
	r := g.someRow(p.walk, pick(g, tUint8, tInt32), readRow, true) // a new one, which no thread writes
	x, v := fmt.Sprintf("int32(%s)", r.at(p.k)), g.result(p, tInt32, "0")
	switch table := g.name("table"); g.rand.IntN(5) {
	case 0:
		g.capture("%s := batch.Input[int32](e, %s)", table, pick(g, "255", "256"))
		p.add("%s += %s[uint8(%s)]", v, table, x)
	case 1:
		g.capture("%s := batch.Input[int32](e, %d)", table, g.between(5, 200))
		p.add("%s += %s + %s[%s]", v, x, table, pick(g, p.k, p.k+"+i"))
	case 2:
		p.add("%s += %s / int32(%s+i-%d)", v, x, p.k, g.between(10, 300))
	case 3:
		p.add("%s += 1000 / %s", v, x)
	default:
		p.add("%s += int32(%s)", v, r.at(p.k+pick(g, "+1", "-1", "+i/7")))
	}
}
