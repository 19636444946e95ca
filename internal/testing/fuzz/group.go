package fuzz

// Kernels for groups, and atomics.

import (
	"fmt"
	"slices"
	"strings"
)

// A group is the shape of a kernel's groups, and the memory that they share.
type group struct {
	w, h   int
	boards []*board
	shared []string // the calls of Shared, which open the kernel
	loops  int      // that all threads are in together
}

// A board has a cell for each thread of a group. It is written, and then read
// between two barriers.
type board struct {
	name    string
	elem    scalar
	base    string // added to an index
	update  string // the atomic that writes any cell; if there is none, a thread writes its own
	reading bool
}

// A tally is an output that threads update atomically, in a way whose order does not matter.
type tally struct {
	name, update string
	elem         scalar
}

func (p *group) size() int { return p.w * p.h }

func (g *generator) openGroups() {
	shape := pick(g, [2]int{1, 1}, [2]int{5, 1}, [2]int{8, 1}, [2]int{32, 1}, [2]int{33, 1}, [2]int{64, 1}, [2]int{4, 4}, [2]int{9, 2}, [2]int{16, 3}, [2]int{16, 4}, [2]int{128, 1}, [2]int{8, 4}, [2]int{1, 6})
	g.group, g.together = &group{w: shape[0], h: shape[1]}, true
	g.capture("groups, size := batch.Cover(w, h, %d, %d)", shape[0], shape[1])
	g.capture("w, h = groups.X*size.X, groups.Y*size.Y\nn = w * h")
	g.line("e.LaunchGroups(groups, size, throng.Func(func(t throng.Thread) {")
	g.line("x, y := t.Global().X, t.Global().Y\ni := y*w + x")
	g.line("rank, group := t.Local().Y*t.GroupSize().X+t.Local().X, t.Group().Y*t.Groups().X+t.Group().X")
	g.line("_, _ = rank, group")
}

func (g *generator) closeGroups() {
	g.lines = slices.Insert(g.lines, 1, g.group.shared...)
	g.line("}))")
}

// steady returns an int in [0, 8) that may control a barrier.
func (g *generator) steady() string {
	x := pick(g, "group", "t.Group().X", "t.Group().Y", "t.Groups().X")
	switch v := g.find(func(v *variable) bool { return v.steady }); {
	case v != nil && g.chance(60):
		x = fmt.Sprintf("int(%s)", v.name)
	case g.chance(20):
		x = g.captured(tInt, true)
	case g.chance(40):
		index := "group"
		if g.takeRisk() {
			index = fmt.Sprintf("group*%d", g.group.size()+1)
		}
		x = fmt.Sprintf("int(%s[%s])", g.input(g.integerType()).name, index)
	}
	return fmt.Sprintf("((%s + %d) & 7)", x, g.rand.IntN(8))
}

func (g *generator) steadyCondition() string {
	return fmt.Sprintf("%s %s %d", g.steady(), pick(g, "<", ">", "!="), g.between(1, 6))
}

func (g *generator) barrier() bool {
	g.line("t.Barrier()")
	return true
}

func (g *generator) steadyBranch() bool {
	g.line("if %s {", g.steadyCondition())
	g.block()
	if g.budget > 0 && g.chance(45) {
		g.line("} else {")
		g.block()
	}
	g.line("}")
	return true
}

// steadyLoop is no target for jump, by which only some threads would leave.
func (g *generator) steadyLoop() bool {
	if g.group.loops == 2 {
		return false
	}
	j := &variable{name: g.name("j"), elem: tInt, readOnly: true, uniform: true, small: true, steady: true}
	limit := pick(g, "2", "3")
	if g.chance(25) {
		limit = fmt.Sprintf("int(%s&3)", g.combine("GroupReduce", g.integerType()))
	} else if g.chance(65) {
		limit = g.steady() + "/2"
	}
	g.line("for %s := 0; %[1]s < %s; %[1]s++ {", j.name, limit)
	g.group.loops++
	g.scope(func() {
		g.declare(j)
		g.statements()
	})
	g.group.loops--
	g.line("}")
	return true
}

// steadyExit takes the whole group out of a loop or of the kernel.
func (g *generator) steadyExit() bool {
	how := "sum[i] = acc\nreturn"
	if g.group.loops > 0 && g.chance(85) {
		how = pick(g, "break", "continue")
	}
	if slices.ContainsFunc(g.group.boards, func(b *board) bool { return b.reading }) {
		how = "t.Barrier()\n" + how
	}
	g.line("if %s == %d {\n%s\n}", g.steady(), g.rand.IntN(8), how)
	return true
}

func (g *generator) combine(function string, t scalar) string {
	op := pick(g, "a + b", "a + b", "a ^ b", "min(a, b)", "max(a, b)", "batch.If(a&1 != 0, a, b)")
	return fmt.Sprintf("throng.%s(t, %s, func(a, b %s) %[3]s { return %s })", function, g.expr(t, 1), t, op)
}

func (g *generator) reduce() bool {
	v := &variable{name: g.name("v"), elem: g.integerType(), unread: true}
	function := pick(g, "GroupReduce", "GroupScan")
	v.steady = function == "GroupReduce"
	v.readOnly, v.uniform = v.steady, v.steady
	g.line("%s := %s", v.name, g.combine(function, v.elem))
	g.declare(v)
	return true
}

func (g *generator) board() *board {
	p := g.group
	for _, b := range p.boards {
		if !b.reading && g.chance(60) {
			return b
		}
	}
	b := &board{name: g.name("b"), elem: g.anyType()}
	if g.chance(25) {
		b.elem, b.update = pick(g, tInt32, tUint32), pick(g, "AtomicAdd", "AtomicMin", "AtomicMax")
	}
	if g.chance(25) {
		b.base = fmt.Sprintf("group*%d+", p.size())
		g.capture("%s := batch.Output[%s](e, n)", b.name, b.elem)
	} else {
		p.shared = append(p.shared, fmt.Sprintf("%s := throng.Shared[[%d]%s](t)", b.name, p.size(), b.elem))
	}
	p.boards = append(p.boards, b)
	return b
}

// anyCell returns a cell of a board, most often that of another thread.
func (g *generator) anyCell(b *board) string {
	index := pick(g, "(rank+1)%#", "#-1-rank", "rank/2", "rank&^3")
	switch {
	case b.base == "" && g.takeRisk():
		index = "rank+" + g.offset() + "/8"
	case g.chance(15):
		index = g.offset() + "%#"
	case g.chance(25):
		index = "int(uint(" + g.atom(g.integerType()) + ")%#)"
	}
	return fmt.Sprintf("%s[%s%s]", b.name, b.base, strings.ReplaceAll(index, "#", fmt.Sprint(g.group.size())))
}

// exchange passes values through a board.
func (g *generator) exchange() bool {
	b := g.board()
	if g.chance(30) {
		g.line("if %s {", g.condition())
	} else {
		g.line("{")
	}
	if b.update != "" {
		g.line("throng.%s(&%s, %s)", b.update, g.anyCell(b), g.expr(b.elem, 1))
	} else {
		g.assignTo(fmt.Sprintf("%s[%srank]", b.name, b.base), b.elem)
	}
	g.line("}\nt.Barrier()")
	b.reading = true
	g.read(b)
	if g.budget > 0 && g.chance(40) {
		g.statements()
	}
	b.reading = false
	return g.barrier()
}

func (g *generator) read(b *board) {
	v := &variable{name: g.name("v"), elem: b.elem, unread: true}
	g.line("%s := %s", v.name, g.anyCell(b))
	g.declare(v)
}

// peek reads a board where threads may have parted. A closure does not, since it may be called later.
func (g *generator) peek() bool {
	if g.group == nil || g.body != g.kernel {
		return false
	}
	i := slices.IndexFunc(g.group.boards, func(b *board) bool { return b.reading })
	if i >= 0 {
		g.read(g.group.boards[i])
	}
	return i >= 0
}

func (g *generator) tally() tally {
	if len(g.tallies) > 0 && g.chance(70) {
		return pick(g, g.tallies...)
	}
	t := tally{g.name("tally"), pick(g, "AtomicMin", "AtomicMax"), pick(g, tInt32, tUint32, tInt32, tUint32, tFloat32, tInt, tUint64)}
	// An add is the one 64-bit atomic that every device has.
	if t.elem.bits == 64 || t.elem.isInteger() && g.chance(50) {
		t.update = "AtomicAdd"
	}
	g.capture("%s := batch.Output[%s](e, 4)", t.name, t.elem)
	g.tallies = append(g.tallies, t)
	return t
}

func (g *generator) atomic() bool {
	if !g.inKernel {
		return false
	}
	t := g.tally()
	index := "1"
	if g.chance(60) {
		index = g.atom(g.integerType()) + "&3"
	}
	g.line("throng.%s(&%s[%s], %s)", t.update, t.name, index, g.expr(t.elem, 1))
	return true
}
