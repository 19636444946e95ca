package fuzz

// Threads that read their neighbours in a grid, with each way of treating its borders.

import (
	"fmt"
	"strings"
)

// A plane is the names of a thread's place in a grid of at most n threads, and of its size.
type plane struct{ x, y, w, h string }

// somePlane takes the launch's grid, or splits the flat index by a divisor that may be constant.
func (g *generator) somePlane() plane {
	if g.twoD && g.chance(85) {
		return pick(g, plane{"x", "y", "w", "h"}, plane{"x", "y", "w", "h"}, plane{"y", "x", "h", "w"})
	}
	p := plane{g.name("x"), g.name("y"), "w", "h"}
	if g.chance(50) {
		p.w, p.h = fmt.Sprint(pick(g, 3, 10, 13, 16, 32, 37, 64, 100)), g.name("h")
		g.capture("%s := (n+%s-1)/%[2]s", p.h, p.w)
	}
	split := pick(g, "%[1]s, %[2]s := i%%%[3]s, i/%[3]s", "%[2]s := i/%[3]s\n%[1]s := i - %[2]s*%[3]s", "%[1]s, %[2]s := i%%(3*%[3]s)%%%[3]s, i/(3*%[3]s)*3+i%%(3*%[3]s)/%[3]s")
	g.line(split+"\n_, _, _ = %[1]s, %[2]s, %[4]s", p.x, p.y, p.w, p.h)
	return p
}

// neighbour returns a coordinate that lies a distance of up to 3 from another, and is below size.
func (g *generator) neighbour(at, distance, size string) string {
	form := pick(g,
		"(A+D+3*S)%S", "(A+S+max(D, -1))%S", "((A+D)%S+S)%S", "(A+D)&(S-1)", "min(max(A+D, 0), S-1)", "max(min(A+D, S-1), 0)",
		"batch.If(A+D < 0, (A+D+3*S)%S, batch.If(A+D >= S, (A+D)%S, A+D))", "int((int32(A)+int32(D)+3*int32(S))%int32(S))", "A",
	)
	if g.takeRisk() {
		form = pick(g, "(A+D)", "(A+D)%S", "(A+D+S)%(S+1)", "batch.If(A+D < 0, A+D+S, batch.If(A+D >= S, A+D-S, A+D))")
	}
	return "(" + strings.NewReplacer("A", at, "D", distance, "S", size).Replace(form) + ")"
}

// readNeighbours folds some into the digest.
func (g *generator) readNeighbours() bool {
	p, source := g.somePlane(), g.input
	if p.w != "w" && p.w != "h" {
		source = g.roomyInput // the last row may be short
	}
	in := source(g.numberType())
	read := func(dx, dy string) string {
		return g.fold(fmt.Sprintf("%s[%s*%s+%s]", in.name, g.neighbour(p.y, dy, p.h), p.w, g.neighbour(p.x, dx, p.w)), in.elem)
	}
	near := func() string { return fmt.Sprintf("(%d)", g.between(-2, 2)) }
	radius, j := pick(g, "1", "2"), g.name("j")
	if g.chance(40) {
		radius = "(" + g.captured(tInt, true) + "&3)"
		g.line("_ = %s", radius)
	}
	switch g.rand.IntN(6) {
	case 0:
		g.line("for %s := -%s; %[1]s <= %[2]s; %[1]s += %[3]d {\n%s\n}", j, radius, g.between(1, 3), read(j, pick(g, j, near())))
	case 1:
		header := pick(g,
			"for J := max(X-R, 0); J <= min(X+R, W-1); J++", "for J := min(X+R, W-1); J >= max(X-R, 0); J -= 2",
			"for J := X; J < min(X+3*R, W); J += 3", "for J := X; J > max(X-R, -1); J--",
		)
		if g.takeRisk() {
			header = pick(g, "for J := X-R; J < X+R; J++", "for J := X; J <= X+R; J += 2", "for J := X+R; J != X; J--")
		}
		element := fmt.Sprintf("%s[%s*%s+%s]", in.name, p.y, p.w, j)
		g.line("%s {\n%s\n}", strings.NewReplacer("J", j, "X", p.x, "R", radius, "W", p.w).Replace(header), g.fold(element, in.elem))
	case 2:
		inside := pick(g, "X != 0 && X != W-1 && Y != 0 && Y != H-1", "X > 0 && X < W-1 && Y > 0 && Y+1 < H")
		element := fmt.Sprintf("%s[(%s+%d)*%s+%s+%d]", in.name, p.y, g.between(-1, 1), p.w, p.x, g.between(-1, 1))
		g.line("if %s {\n%s\n}", strings.NewReplacer("X", p.x, "Y", p.y, "W", p.w, "H", p.h).Replace(inside), g.fold(element, in.elem))
	case 3:
		at, rows := g.name("at"), pick(g, "min(H, 5)", "min(H-Y, 3)")
		start, step := "X", "W"
		if g.chance(30) {
			start, step = "X+(H-1)*W", "-W"
		}
		if g.takeRisk() {
			rows = pick(g, "H+1", "4")
		}
		header := strings.NewReplacer("START", start, "STEP", step, "ROWS", rows).Replace("for J, P := 0, START; J < ROWS; J, P = J+1, P+(STEP)")
		header = strings.NewReplacer("J", j, "P", at, "X", p.x, "Y", p.y, "W", p.w, "H", p.h).Replace(header)
		g.line("%s {\n%s\n}", header, g.fold(fmt.Sprintf("%s[%s]", in.name, at), in.elem))
	default:
		for range g.between(1, 3) {
			g.line("%s", read(near(), near()))
		}
	}
	return true
}
