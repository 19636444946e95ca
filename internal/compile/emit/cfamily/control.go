package cfamily

// Structured control flow without goto, which Metal lacks. A branch falls off
// the end of an if, or breaks. Only one that must leave several loops or blocks
// at once also sets a flag, which compilers thread away.

import (
	"fmt"
	"slices"

	"github.com/throng/throng/internal/compile/emit"
	"github.com/throng/throng/internal/ir"
)

// A label is a block that is being written.
type label struct {
	returns bool   // the kernel ends with it
	flag    string // says that the thread is on its way there; empty until needed
	line    int    // kept for the flag's declaration
	indent  int
}

// A breakable is a C loop.
type breakable struct {
	outer   *breakable
	to      *ir.Instr   // the block at whose end a plain break arrives
	flagged []*ir.Instr // other blocks that are reached by breaking
}

// maxElses bounds a chain of else branches, since compilers limit nesting.
const maxElses = 8

// region writes code whose end, in C, is also the end of the block next, if that is not nil.
func (w *writer) region(region []*ir.Instr, next *ir.Instr) {
	for i, in := range region {
		if in.Op != ir.Block && in.Op != ir.Return && !w.returns(in) {
			w.mark(in.Pos)
		}
		switch in.Op {
		case ir.Block:
			returns := len(in.Results) == 0 && w.returns(region[i+1])
			if w.block(in, returns); returns {
				return
			}
		case ir.If:
			fallsToNext := next != nil && !w.breaksTo(next) && branchesTo(in.Body, next)
			if fallsToNext && len(in.Body) == 1 && in.Last().Op == ir.Br && len(next.Results) == 0 {
				w.open("if (!%s)", w.get(in.Args[0]))
				w.region(region[i+1:], next)
				w.close()
				return
			}
			if w.open("if (%s)", w.get(in.Args[0])); fallsToNext {
				w.region(in.Body, next)
				w.otherwise(func() { w.region(region[i+1:], next) })
				return
			}
			w.region(in.Body, nil)
			w.close()
		case ir.Loop:
			w.loop(in, next)
		case ir.Br:
			w.assign(in.Target.Results, in.Args)
			w.branch(in.Target, next)
		case ir.Continue:
			w.assign(in.Target.Results, in.Args)
		case ir.Return:
			if len(in.Args) > 0 {
				w.line("return %s;", w.get(in.Args[0]))
			}
		case ir.Unreachable:
		default:
			w.statement(in)
		}
	}
}

// returns reports whether an instruction ends the kernel.
func (w *writer) returns(in *ir.Instr) bool {
	return in.Op == ir.Return && len(in.Args) == 0 || in.Op == ir.Br && w.labels[in.Target].returns
}

// otherwise closes an if, after an else if fill writes anything.
func (w *writer) otherwise(fill func()) {
	start := len(w.lines)
	w.indent--
	w.open("} else")
	fill()
	if len(w.lines) == start+1 {
		w.lines = w.lines[:start]
	}
	w.close()
}

func (w *writer) breaksTo(block *ir.Instr) bool { return w.nest != nil && w.nest.to == block }

func branchesTo(region []*ir.Instr, block *ir.Instr) bool {
	for in := range ir.All(region) {
		if in.Target == block {
			return true
		}
	}
	return false
}

// fallsOut reports whether every branch to a block in a region can do without a loop round it.
func fallsOut(region []*ir.Instr, block *ir.Instr) bool {
	elses := 0
	for _, in := range region {
		if in.Op == ir.Loop || !branchesTo(in.Body, block) {
			continue
		}
		if elses++; in.Op == ir.Block || elses > maxElses || !fallsOut(in.Body, block) {
			return false
		}
	}
	return true
}

func (w *writer) block(in *ir.Instr, returns bool) {
	for _, r := range in.Results {
		w.line("%s %s;", r.Type, w.define(r))
	}
	w.labels[in] = &label{returns: returns, line: len(w.lines), indent: w.indent}
	w.lines = append(w.lines, "")
	switch {
	case returns:
		w.region(in.Body, nil)
	case fallsOut(in.Body, in):
		w.region(in.Body, in)
	default:
		w.open("do")
		flagged := w.breakable(in, func() { w.region(in.Body, in) })
		w.indent--
		w.line("} while (0);")
		w.resume(flagged)
	}
}

// breakable writes the body of a C loop, and returns the other blocks that it is left for.
func (w *writer) breakable(to *ir.Instr, fill func()) []*ir.Instr {
	b := &breakable{outer: w.nest, to: to}
	w.nest = b
	fill()
	w.nest = b.outer
	return b.flagged
}

// resume sends on their way the threads that have broken out with a flag.
func (w *writer) resume(flagged []*ir.Instr) {
	for _, block := range flagged {
		w.open("if (%s)", w.labels[block].flag)
		w.branch(block, nil)
		w.close()
	}
}

func (w *writer) loop(in, next *ir.Instr) {
	for i, p := range in.Results {
		w.line("%s %s = %s;", p.Type, w.define(p), w.get(in.Args[i]))
	}
	// A plain break is for the block that can be fallen into, or else the first that the loop is left for.
	var to *ir.Instr
	for inner := range ir.All(in.Body) {
		if l := w.labels[inner.Target]; l != nil && !l.returns && (to == nil || inner.Target == next) {
			to = inner.Target
		}
	}
	w.open("for (;;)")
	flagged := w.breakable(to, func() { w.region(in.Body, nil) })
	w.close()
	w.resume(flagged)
	if to != nil {
		w.branch(to, next)
	}
}

func (w *writer) branch(block, next *ir.Instr) {
	switch l := w.labels[block]; {
	case block == next:
	case l.returns:
		w.line("return;")
	case w.breaksTo(block):
		w.line("break;")
	default:
		if l.flag == "" {
			l.flag = w.name("leaving", "")
			w.lines[l.line] = fmt.Sprintf("%sbool %s = false;\n", emit.Indent(l.indent), l.flag)
		}
		if !slices.Contains(w.nest.flagged, block) {
			w.nest.flagged = append(w.nest.flagged, block)
		}
		w.line("%s = true;", l.flag)
		w.line("break;")
	}
}

// assign sets variables all at once, though some may be among the values.
func (w *writer) assign(variables, values []*ir.Value) {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = w.get(v)
		if slices.Contains(variables[:i], v) {
			names[i] = w.name("v", v.Name)
			w.line("const %s %s = %s;", v.Type, names[i], w.get(v))
		}
	}
	for i, variable := range variables {
		if variable != values[i] {
			w.line("%s = %s;", w.get(variable), names[i])
		}
	}
}
