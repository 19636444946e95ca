package fuzz

// Idioms that the vectoriser treats specially, and that other statements would seldom add up to.

import (
	"fmt"
	"strings"
)

func (g *generator) idioms() []statementKind {
	if !g.inKernel || g.loops() == maxLoopNesting {
		return nil
	}
	return append(g.shuffleIdioms(), []statementKind{
		{3, false, g.dataLoop},
		{4, false, g.columnLoop},
		{3, false, g.search},
		{3, false, g.storeFields},
		{3, false, g.storeEitherWay},
		{4, false, g.walkRows},
		{2, false, g.moveStructs},
		{2, false, g.updateByKey},
		{6, false, g.readNeighbours},
	}...)
}

// roomyInput returns an input of 4n+256 elements.
func (g *generator) roomyInput(t scalar) *input {
	for _, in := range g.inputs {
		if in.elem == t && in.roomy {
			return in
		}
	}
	return g.newInput(t, true)
}

// loopOver writes a loop that declares j, and starts with what first writes.
func (g *generator) loopOver(j *variable, header string, first func()) bool {
	g.breakable(header, true, func() {
		g.scope(func() {
			g.declare(j)
			if first(); g.budget > 0 && g.chance(30) {
				g.statement()
			}
		})
	})
	return true
}

// dataLoop indexes by a counter whose ends come from data.
func (g *generator) dataLoop() bool {
	j, in := &variable{name: g.name("j"), elem: pick(g, tInt, tInt32), readOnly: true}, g.roomyInput(g.numberType())
	from := g.leaf(j.elem)
	switch {
	case !g.takeRisk():
		from += "&127"
	case g.chance(70):
		from = fmt.Sprintf("%s&511 - 1", from)
	}
	header := fmt.Sprintf("for %s, end := %s, %[2]s+%s(%s); %[1]s < end; %[1]s++", j.name, from, j.elem, g.tripCount())
	index := j.name
	if g.chance(60) {
		index = fmt.Sprintf("int(%s)+%s", j.name, pick(g, g.offset, g.threadIndex)())
	}
	return g.loopOver(j, header, func() { g.line("%s", g.fold(fmt.Sprintf("%s[%s]", in.name, index), in.elem)) })
}

// columnLoop loads what is the same for all rows, as a matrix product does.
func (g *generator) columnLoop() bool {
	if !g.twoD {
		return false
	}
	j := &variable{name: g.name("j"), elem: tInt, readOnly: true, uniform: true, small: true}
	t := g.numberType()
	column, row, index := g.input(t), g.roomyInput(t), pick(g, "#*w+x", "#*w+x", "#*w+w-1-x", "#*w+max(x-1, 0)")
	if g.takeRisk() {
		index = pick(g, "#*w+x+1", "(#+1)*w+x")
	}
	return g.loopOver(j, fmt.Sprintf("for %s := range min(h, %d)", j.name, g.between(3, 8)), func() {
		x := fmt.Sprintf("%s[%s]", column.name, strings.Replace(index, "#", j.name, 1))
		g.line("%s", g.fold(fmt.Sprintf("%s(%[1]s(%s*%[2]s+%s) * %s[y+%s])", t, x, g.constant(t), row.name, j.name), t))
	})
}

// search yields the counter of the iteration in which a thread left a loop.
func (g *generator) search() bool {
	j := &variable{name: g.name("j"), elem: tInt, readOnly: true, uniform: true, small: true}
	found, in := &variable{name: g.name("v"), elem: pick(g, tInt, tInt32), unread: true}, g.roomyInput(g.integerType())
	g.line("%s := %s(-1)", found.name, found.elem)
	g.declare(found)
	return g.loopOver(j, fmt.Sprintf("for %s := %d; %[1]s < %[3]s; %[1]s++", j.name, g.rand.IntN(3), g.captured(tInt, true)), func() {
		g.line("if uint8(%s[i+%s])%%%d == 1 {\n%s = %s(%[2]s)\nbreak\n}", in.name, j.name, g.between(3, 7), found.name, found.elem)
	})
}

// storeFields writes all of a thread's neighbouring elements, in any order.
func (g *generator) storeFields() bool {
	out := &output{name: g.name("out"), elem: pick(g, g.anyType(), tInt32, tUint8), each: g.between(2, 4)}
	out.index = fmt.Sprintf("%d*i+#", out.each)
	g.addOutput(out)
	for _, k := range g.rand.Perm(out.each) {
		g.assignTo(out.element(fmt.Sprint(k)), out.elem)
	}
	return true
}

// storeEitherWay ends both branches with a store to one place.
func (g *generator) storeEitherWay() bool {
	out := g.output(g.anyType())
	x := g.owned(out)
	for _, opening := range []string{fmt.Sprintf("if %s {", g.condition()), "} else {"} {
		if g.line("%s", opening); g.budget > 0 && g.chance(30) {
			g.scope(g.statement)
		}
		g.assignTo(x, out.elem)
	}
	g.line("}")
	return true
}
