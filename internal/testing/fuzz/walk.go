package fuzz

// Threads that each walk a row of their own: how the rows lie, and the loops over them.

import (
	"fmt"
	"strings"
)

// A walk is some passes over rows of one length.
type walk struct {
	start, length, size string // of the thread's row, and of all rows
	starts              string // the slice of them, if rows are uneven
	longest             string // outside the kernel
	padded              bool   // 16 elements that the thread owns follow its row
	rows                []*row
	results             []*variable // of earlier passes
}

// A row is what a thread sees of a matrix.
type row struct {
	slice, start string // start is empty if the slice is just the row
	elem         scalar
	kind         rowKind
}

type rowKind int

const (
	readRow  rowKind = iota
	exactRow         // of batch.Exact
	ownRow           // written too
)

func (r *row) at(k string) string {
	if r.start != "" {
		k = r.start + "+" + k
	}
	return fmt.Sprintf("%s[%s]", r.slice, k)
}

func (g *generator) walkRows() bool {
	if g.loops() > 0 {
		return false
	}
	w := g.newWalk()
	for range pick(g, 1, 1, 1, 2, 3) {
		g.pass(w)
	}
	return true
}

func (g *generator) newWalk() *walk {
	if g.chance(25) {
		starts := g.name("starts")
		g.capture("%s := batch.Starts[%s](e, n)", starts, pick(g, tInt, tInt32))
		w := &walk{start: g.name("from"), length: g.name("count"), size: fmt.Sprintf("int(%s[n])", starts), starts: starts, longest: "400"}
		g.line("%s, %s := int(%s[i]), int(%[3]s[i+1]-%[3]s[i])\n_, _ = %[1]s, %[2]s", w.start, w.length, starts)
		return w
	}
	length := fmt.Sprint(pick(g, 3, 4, 8, 16, 17, 32, 48, 64))
	if g.chance(80) {
		length = g.name("cols")
		g.capture("%s := batch.Length(e, n)", length)
	}
	w, pitch := &walk{length: length, longest: length, padded: g.chance(25)}, length
	if w.padded {
		pitch = fmt.Sprintf("(%s+%d)", length, g.between(16, 19))
	}
	w.start, w.size = pick(g, "i", "i", "i", "i", "(n-1-i)")+"*"+pitch, "n*"+pitch
	return w
}

// rowType favours the narrow integers, which have instructions of their own.
func (g *generator) rowType() scalar {
	return pick(g, tUint8, tInt8, tInt16, tInt32, tFloat32, tFloat32, g.numberType(), g.numberType())
}

// someRow returns a row of the walk, which it may declare. A second operand is often one that threads share.
func (g *generator) someRow(w *walk, t scalar, kind rowKind, second bool) *row {
	for _, r := range w.rows {
		if r.elem == t && (r.kind == kind || r.kind == ownRow && kind == readRow) && !second && g.chance(65) {
			return r
		}
	}
	r, size := &row{g.name("m"), w.start, t, kind}, w.size
	switch {
	case kind == ownRow:
	case second && g.chance(60):
		r.start, size = "", w.longest
	case w.starts == "" && g.twoD && g.chance(60):
		r.start = pick(g, "x*", "y*") + w.length
	case g.chance(8):
		r.start, size = pick(g, "i", "2*i"), "2*n+"+w.longest
	}
	data := fmt.Sprintf("batch.%s[%s](e, %s)", [...]string{"Many", "Exact", "Many"}[kind], t, size)
	if kind == ownRow {
		data = fmt.Sprintf("batch.Compared(e, %s)", data)
	}
	if w.rows = append(w.rows, r); w.starts != "" && r.start == w.start && g.chance(40) {
		g.capture("%s := batch.Split(%s, %s)", r.slice, data, w.starts)
		g.narrowTo(r, r.slice+"[i]")
		return r
	}
	if g.capture("%s := %s", r.slice, data); r.start != "" && g.chance(55) {
		g.narrowTo(r, fmt.Sprintf(pick(g, "%s[%s:%[2]s+%s]", "%s[%s:][:%s]"), r.slice, r.start, w.length))
	}
	return r
}

func (g *generator) narrowTo(r *row, slice string) {
	r.slice, r.start = g.name("row"), ""
	g.line("%s := %s", r.slice, slice)
}

// A pass is one loop of a walk. Its steps write what precedes it as they are chosen.
type pass struct {
	*walk
	k    string // the position in the row
	body []string
	made []*variable
	// relaxed says that it is under //throng:relaxed, so that its floats must be exact.
	relaxed bool
}

func (p *pass) add(format string, args ...any) { p.body = append(p.body, fmt.Sprintf(format, args...)) }

func (g *generator) pass(w *walk) {
	p := &pass{walk: w, k: g.name("k"), relaxed: g.chance(15)}
	for range pick(g, 1, 1, 1, 2, 2, 3) {
		g.step(p)
	}
	for range pick(g, 0, 1, 1, 2) {
		if g.panics {
			g.riskyStep(p)
		}
	}
	g.rand.Shuffle(len(p.body), func(a, b int) { p.body[a], p.body[b] = p.body[b], p.body[a] })
	loop := strings.NewReplacer("K", p.k, "L", w.length, "BODY", strings.Join(p.body, "\n")).Replace(g.loopForm(p))
	if p.relaxed {
		loop = fmt.Sprintf("//throng:relaxed\nfunc() {\n%s\n}()", loop)
	} else if g.chance(10) {
		loop = fmt.Sprintf("if %s {\n%s\n}", g.rarely(2), loop)
	}
	g.line("%s", loop)
	for _, v := range p.made {
		w.results = append(w.results, g.declare(v))
	}
}

// loopForm returns a loop that runs BODY for some K below L.
func (g *generator) loopForm(p *pass) string {
	switch k := g.rand.IntN(20); {
	case k < 3:
		return fmt.Sprintf("for b := 0; b+%d <= L; b += %[1]d {\nfor j := range %[1]d {\nK := b+j\nBODY\n}\n%s\n}", pick(g, 4, 16, 32, 32), g.afterBlock(p))
	case k < 4:
		return fmt.Sprintf("for b := 0; b < L; b += %d {\nfor K := b; K < min(b+%[1]d, L); K++ {\nBODY\n}\n%s\n}", pick(g, 20, 64), g.afterBlock(p))
	case k < 5:
		return fmt.Sprintf("for j := %s; j < %[1]s+L; j++ {\nK := j - %[1]s\nBODY\n}", p.start)
	case k < 6:
		return "for j := range int32(L) {\nK := int(j)\nBODY\n}"
	case k < 9 && p.rows[0].start == "" && p.starts == "":
		return fmt.Sprintf("for K := range %s {\nBODY\n}", p.rows[0].slice)
	case k < 14:
		return "for K := range L {\nBODY\n}"
	}
	return pick(g,
		"for K := 0; K < L; K++", "for K := 1; K < L; K++", "for K := 0; K <= L-1; K++", "for K := 0; K != L; K++",
		"for K := 0; K < L; K += 2", "for K := L - 1; K >= 0; K--", "for K := i % 5; K < L; K++", "for K := range min(i, L)",
	) + " {\nBODY\n}"
}

// afterBlock may use what a block of the row has come to, and start it afresh.
func (g *generator) afterBlock(p *pass) string {
	if len(p.made) == 0 || g.chance(30) {
		return ""
	}
	v := pick(g, p.made...)
	return fmt.Sprintf("%s\n%s = 0", g.fold(v.name, v.elem), v.name)
}
