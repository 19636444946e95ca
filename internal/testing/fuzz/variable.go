package fuzz

// Local variables: their scopes, their declarations and the ways to reach into them.

import (
	"fmt"
	"slices"
	"strings"
)

type shape int

const (
	single shape = iota
	array
	slice // never empty
	pointer
	structure
)

type variable struct {
	name   string
	shape  shape
	elem   scalar // unless it is a structure
	length int    // of an array
	depth  int    // of its scope

	readOnly bool
	uniform  bool // it began equal in all threads, though it may not stay so
	steady   bool // it is certain to be equal in all threads of a group
	small    bool // an int in [0, 16)
	unread   bool // since its latest write
	aliased  bool
}

func (g *generator) declare(v *variable) *variable {
	v.depth = len(g.scopes) - 1
	g.scopes[v.depth] = append(g.scopes[v.depth], v)
	return v
}

// scope runs f in a new scope, then folds into the digest what might be lost.
// That also keeps Go from finding a variable unused.
func (g *generator) scope(f func()) {
	closures := len(g.closures)
	g.scopes = append(g.scopes, nil)
	f()
	last := len(g.scopes) - 1
	for _, v := range g.scopes[last] {
		switch {
		case v.shape == array:
			g.line("for _, v := range %s {\n%s\n}", v.name, g.fold("v", v.elem))
		case v.shape == structure:
			for k, t := range g.record.fields {
				g.line("%s", g.fold(fmt.Sprintf("%s.F%d", v.name, k), t))
			}
		case v.unread || v.aliased || !v.readOnly && g.chance(40):
			g.line("%s", g.fold(g.cell(v)))
		}
	}
	g.scopes, g.closures = g.scopes[:last], g.closures[:closures]
}

// find returns a variable in scope that is ok, or nil. It favours unread ones.
func (g *generator) find(ok func(*variable) bool) *variable {
	var found []*variable
	for _, v := range slices.Concat(g.scopes...) {
		if ok(v) {
			found = append(found, v)
			if v.unread {
				found = append(found, v)
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	return pick(g, found...)
}

// cell returns an addressable scalar within v.
func (g *generator) cell(v *variable) (string, scalar) {
	switch v.shape {
	case array, slice:
		return fmt.Sprintf("%s[%s]", v.name, g.localIndex(v)), v.elem
	case pointer:
		return fmt.Sprintf("(*%s)", v.name), v.elem
	case structure:
		return g.field(v.name)
	}
	return v.name, v.elem
}

func (g *generator) localIndex(v *variable) string {
	length := max(v.length, 1)
	switch {
	case g.takeRisk():
		return fmt.Sprintf("%s %% %d", g.atom(g.integerType()), length+1)
	case g.chance(35):
		return fmt.Sprint(g.rand.IntN(length))
	}
	return fmt.Sprintf("uint(%s) %% uint(len(%s))", g.atom(g.integerType()), v.name)
}

// place returns a cell to write, which lives at least as long as a variable of
// the given depth. It has the type t, if that is given. There may be none.
func (g *generator) place(depth int, t *scalar) (string, scalar, *variable) {
	v := g.find(func(v *variable) bool {
		return !v.readOnly && v.depth <= depth && (t == nil || v.shape != structure && v.elem == *t)
	})
	if v == nil {
		return "", scalar{}, nil
	}
	x, elem := g.cell(v)
	return x, elem, v
}

// address is place for a pointer.
func (g *generator) address(depth int, t *scalar) (string, scalar, bool) {
	x, elem, v := g.place(depth, t)
	if v == nil {
		return "", elem, false
	}
	v.aliased = true
	return "&" + x, elem, true
}

func (g *generator) declareScalar() bool {
	v := &variable{name: g.name("v"), elem: g.anyType(), uniform: g.chance(20), unread: true}
	if v.uniform && v.elem != tBool && g.chance(40) {
		g.line("%s := %s(%s)", v.name, v.elem, pick(g, "0", g.constant(v.elem)))
	} else {
		g.line("%s := %s", v.name, with(&g.uniform, v.uniform, func() string { return g.expr(v.elem, 2) }))
	}
	g.declare(v)
	return true
}

func (g *generator) declareArray() bool {
	v := &variable{name: g.name("a"), shape: array, elem: g.anyType(), length: pick(g, 2, 3, 4, 4, 5, 8)}
	var elems []string
	for range g.between(1, min(v.length, 3)) {
		elems = append(elems, g.expr(v.elem, 0))
	}
	g.line("%s := [%d]%s{%s}", v.name, v.length, v.elem, strings.Join(elems, ", "))
	g.declare(v)
	return true
}

func (g *generator) declareStruct() bool {
	v := &variable{name: g.name("r"), shape: structure}
	g.line("%s := %s", v.name, g.recordValue())
	g.declare(v)
	return true
}

func (g *generator) recordValue() string {
	r := g.recordType()
	if v := g.find(func(v *variable) bool { return v.shape == structure }); v != nil && g.chance(30) {
		return v.name
	}
	if g.inKernel && g.chance(40) {
		return g.load(g.input(scalar{name: r.name}))
	}
	var fields []string
	for k, t := range r.fields {
		if g.chance(75) {
			fields = append(fields, fmt.Sprintf("F%d: %s", k, g.expr(t, 0)))
		}
	}
	return fmt.Sprintf("%s{%s}", r.name, strings.Join(fields, ", "))
}

func (g *generator) declarePointer() bool {
	x, t, ok := g.address(len(g.scopes), nil)
	if ok {
		v := g.declare(&variable{name: g.name("p"), shape: pointer, elem: t, unread: true})
		g.line("%s := %s", v.name, x)
		if g.chance(60) {
			g.repoint(v)
		}
		g.assignTo(g.cell(v))
	}
	return ok
}

// repoint may aim p elsewhere, so that its target depends on the thread.
func (g *generator) repoint(p *variable) {
	var x string
	if g.inKernel && g.chance(30) {
		x = "&" + g.owned(g.output(p.elem))
	} else {
		x, _, _ = g.address(p.depth, &p.elem)
	}
	g.line("if %s {\n%s = %s\n}", g.condition(), p.name, x)
}

// subslice returns part of an array that lives as long as a variable of the given depth.
func (g *generator) subslice(depth int, t *scalar) (string, scalar, bool) {
	a := g.find(func(v *variable) bool { return v.shape == array && v.depth <= depth && (t == nil || v.elem == *t) })
	if a == nil {
		return "", scalar{}, false
	}
	high := g.between(1, a.length)
	if g.takeRisk() {
		// Still not empty if it succeeds.
		return fmt.Sprintf("%s[%d : %d+%s&7]", a.name, high-1, high, g.atom(g.integerType())), a.elem, true
	}
	low := fmt.Sprintf("uint(%s)%%%d", g.atom(g.integerType()), high)
	return fmt.Sprintf("%s[%s:%s]", a.name, low, pick(g, "", fmt.Sprint(high))), a.elem, true
}

func (g *generator) declareSlice() bool {
	x, t, ok := g.subslice(len(g.scopes), nil)
	if ok {
		v := g.declare(&variable{name: g.name("s"), shape: slice, elem: t, unread: true})
		g.line("%s := %s", v.name, x)
		g.assignTo(g.cell(v))
	}
	return ok
}

// reshape changes a variable as a whole.
func (g *generator) reshape() bool {
	v := g.find(func(v *variable) bool { return v.shape != single && !v.readOnly })
	if v == nil {
		return false
	}
	switch v.shape {
	case pointer:
		g.repoint(v)
	case structure:
		g.line("%s = %s", v.name, g.recordValue())
	case array:
		x, _, _ := g.subslice(len(g.scopes), &v.elem)
		g.line("copy(%s[%d:], %s)", v.name, g.rand.IntN(v.length), x)
	default:
		if x, _, ok := g.subslice(v.depth, &v.elem); ok {
			g.line("%s = %s", v.name, x)
		}
		g.line("if len(%s) > 1 {\n%[1]s = %[1]s[1:]\n}", v.name)
	}
	return true
}
