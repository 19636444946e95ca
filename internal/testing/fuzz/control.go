package fuzz

// Branches, loops and the jumps out of them.

import (
	"fmt"
	"slices"
)

// A target is a statement that break can leave.
type target struct {
	line  int // where a label would go
	label string
	loop  bool
}

const maxLoopNesting = 3

func (g *generator) block() { g.scope(g.statements) }

func (g *generator) branch() bool {
	g.line("if %s {", g.condition())
	g.block()
	if g.budget > 0 && g.chance(15) {
		g.line("} else if %s {", g.condition())
		g.block()
	}
	if g.budget > 0 && g.chance(45) {
		g.line("} else {")
		g.block()
	}
	g.line("}")
	return true
}

// breakable writes a for or switch statement, labelled if a jump needs that.
func (g *generator) breakable(header string, loop bool, inside func()) {
	t := &target{line: len(g.lines), loop: loop}
	g.line("%s {", header)
	g.targets = append(g.targets, t)
	inside()
	g.targets = g.targets[:len(g.targets)-1]
	g.line("}")
	if t.label != "" {
		g.lines[t.line] = t.label + ":\n" + g.lines[t.line]
	}
}

func (g *generator) loops() int {
	n := 0
	for _, t := range g.targets {
		if t.loop {
			n++
		}
	}
	return n
}

// tripCount returns an int below 8, possibly a constant.
func (g *generator) tripCount() string {
	if g.chance(30) {
		return fmt.Sprint(g.between(2, 6))
	}
	x := with(&g.uniform, g.chance(35), func() string { return g.expr(g.integerType(), g.rand.IntN(2)) })
	return fmt.Sprintf("int(%s&%s)", x, pick(g, "3", "7", "3 + 1"))
}

func (g *generator) loop() bool {
	if g.loops() == maxLoopNesting {
		return false
	}
	j := &variable{name: g.name("j"), elem: tInt, readOnly: true, uniform: true, small: true}
	locals, first := []*variable{j}, ""
	over := g.find(func(v *variable) bool { return v.shape == array || v.shape == slice })
	var header string
	switch k := g.rand.IntN(20); {
	case k < 4 && over != nil:
		elem := &variable{name: g.name("v"), elem: over.elem, unread: true}
		j.unread, locals = true, append(locals, elem)
		header = fmt.Sprintf("for %s, %s := range %s", j.name, elem.name, over.name)
	case k < 6:
		j.unread = true
		header = fmt.Sprintf("for %s := range %s", j.name, g.tripCount())
	case k < 10:
		header = fmt.Sprintf("for %s := 0; %[1]s < %s; %[1]s++", j.name, g.tripCount())
	case k < 12:
		header = fmt.Sprintf("for %s := %s; %[1]s >= 0; %[1]s -= %[3]d", j.name, g.tripCount(), g.between(1, 2))
	case k < 14:
		// The counter outlives the loop, so it differs by thread only afterwards.
		g.line("%s := 0", j.name)
		header = fmt.Sprintf("for ; %s < %d && !(%s); %[1]s++", g.declare(j).name, g.between(3, 8), g.rarely(5))
		locals = nil
		defer func() { j.unread = true }()
	case k < 15:
		header = fmt.Sprintf("for %s := 0; ; %[1]s++", j.name)
		first = fmt.Sprintf("if %s > %s {\nbreak\n}", j.name, g.tripCount())
	case k < 16:
		j.unread = true
		header = fmt.Sprintf("for %s := range batch.Count(%s)", j.name, g.tripCount())
	case k < 17 && g.inKernel:
		j.small, j.uniform = false, false
		header = fmt.Sprintf("for %s := %s; %[1]s < n; %[1]s += n/4 + 1", j.name, g.threadIndex())
		in := g.input(g.numberType())
		first = g.fold(fmt.Sprintf("%s[%s]", in.name, j.name), in.elem)
	default:
		// The counter may wrap on its way.
		j.elem, j.small, j.uniform = g.integerType(), false, false
		header = fmt.Sprintf("for %s, end := %s, %[2]s+%d; %[1]s %[4]s end; %[1]s++", j.name, g.atom(j.elem), g.between(2, 5), pick(g, "<", "!="))
	}
	g.breakable(header, true, func() {
		if first != "" {
			g.line("%s", first)
		}
		g.scope(func() {
			for _, v := range locals {
				g.declare(v)
			}
			g.statements()
		})
	})
	return true
}

func (g *generator) multiway() bool {
	var cases []string
	header := "switch"
	if g.chance(70) {
		header += " " + with(&g.uniform, g.chance(20), func() string { return g.expr(g.integerType(), 1) }) + " & 3"
		v := g.rand.Perm(4)
		cases = []string{fmt.Sprint("case ", v[0]), fmt.Sprintf("case %d, %d", v[1], v[2])}
	} else {
		cases = []string{"case " + g.condition(), "case " + g.condition()}
	}
	if g.chance(70) {
		cases = slices.Insert(cases, g.rand.IntN(3), "default")
	}
	g.breakable(header, false, func() {
		for k, c := range cases {
			g.line("%s:", c)
			g.scope(g.statement)
			if k < len(cases)-1 && g.chance(25) {
				g.line("fallthrough")
			}
		}
	})
	return true
}

// jump writes a break or continue, with statements before it or after it to skip.
func (g *generator) jump() bool {
	if len(g.targets) == 0 {
		return false
	}
	t, jump := pick(g, g.targets...), "break"
	if t.loop && g.chance(45) {
		jump = "continue"
	}
	if t != g.targets[len(g.targets)-1] || g.chance(10) {
		if t.label == "" {
			t.label = g.name("L")
		}
		jump += " " + t.label
	}
	g.exit(g.rarely(g.between(2, 5)), func() string { return jump })
	g.budget--
	g.assign()
	return true
}

func (g *generator) earlyReturn() bool {
	if g.leave == nil {
		return false
	}
	g.exit(g.rarely(g.between(5, 11)), g.leave)
	return true
}

func (g *generator) exit(when string, how func() string) {
	g.line("if %s {", when)
	if g.budget > 0 && g.chance(40) {
		g.scope(g.statement)
	}
	g.line("%s\n}", how())
}

// skip jumps forward over a block.
func (g *generator) skip() bool {
	label := g.name("L")
	g.line("if %s {\ngoto %s\n}\n{", g.condition(), label)
	g.block()
	g.line("}\n%s:\nacc++", label)
	return true
}
