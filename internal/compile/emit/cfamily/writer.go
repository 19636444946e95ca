package cfamily

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/emit"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// One function as C, and the names of its values.

type writer struct {
	*unit
	f      *ir.Func
	ranges *analysis.Ranges
	needed map[*ir.Value]bool
	hidden map[*ir.Instr]bool // comparisons, for MiscountsTrips
	probes bool               // every thread must come to the end, where it tests for CutsLoops

	lines  []string
	indent int
	marked string // the last Go line

	count    int
	names    map[*ir.Value]string
	roots    map[*ir.Root]string
	elements map[*ir.Root]string // the type of all accesses, or else u8
	labels   map[*ir.Instr]*label
	nest     *breakable
	loops    int // how many are around here
}

func newWriter(u *unit, f *ir.Func, facts analysis.Facts) *writer {
	w := &writer{
		unit: u, f: f, ranges: analysis.FindRanges(f, facts), indent: 1, needed: map[*ir.Value]bool{},
		names: map[*ir.Value]string{}, roots: map[*ir.Root]string{}, elements: map[*ir.Root]string{}, labels: map[*ir.Instr]*label{},
	}
	f.Body = dropAssumptions(f.Body)
	opt.Sweep(f)
	if u.needs(MiscountsTrips) {
		w.hidden = misleadingTests(f, w.ranges)
	}
	for _, in := range slices.Backward(slices.Collect(ir.All(f.Body))) {
		if in.Removable() && !w.needed[in.Result()] {
			continue
		}
		operands := in.Args
		if in.Op.IsAccess() {
			operands = append(addressOf(in).operands(), operands[1:]...)
			element := elementOf(in)
			if other, ok := w.elements[in.Root]; ok && other != element {
				element = "u8"
			}
			w.elements[in.Root] = element
		}
		for _, v := range operands {
			w.needed[v] = true
		}
	}
	return w
}

func dropAssumptions(region []*ir.Instr) []*ir.Instr {
	return slices.DeleteFunc(region, func(in *ir.Instr) bool {
		in.Body = dropAssumptions(in.Body)
		return in.Op == ir.Assume
	})
}

// function writes one that the kernel calls.
func (u *unit) function(f *ir.Func) {
	w := newWriter(u, f, analysis.NoFacts(f))
	var params []string
	for _, p := range f.Params {
		params = append(params, fmt.Sprintf("const %s %s", p.Type, w.define(p)))
	}
	w.region(f.Body, nil)
	fmt.Fprintf(&u.functions, "FUNCTION %s %s(%s) {\n%s}\n\n", f.Results[0], f.Name, strings.Join(params, ", "), w.text())
}

func (w *writer) text() string { return strings.Join(w.lines, "") }

func (w *writer) line(format string, args ...any) {
	w.lines = append(w.lines, emit.Indent(w.indent)+fmt.Sprintf(format, args...)+"\n")
}

func (w *writer) open(format string, args ...any) {
	w.line("%s", strings.TrimSpace(fmt.Sprintf(format, args...)+" {"))
	w.indent++
}

func (w *writer) close() {
	w.indent--
	w.line("}")
}

func (w *writer) mark(pos *ir.Pos) {
	if line := emit.Mark(pos); line != "" && line != w.marked {
		w.line("%s", line)
		w.marked = line
	}
}

func (w *writer) name(prefix, hint string) string {
	w.count++
	return emit.Name(prefix, w.count, hint)
}

func (w *writer) define(v *ir.Value) string {
	w.names[v] = w.name("v", v.Name)
	return w.names[v]
}

func (w *writer) declare(v *ir.Value, value string) {
	w.line("const %s %s = %s;", v.Type, w.define(v), value)
}

func (w *writer) get(v *ir.Value) string {
	if v.IsConst {
		return literal(v)
	}
	return w.names[v]
}

func (w *writer) operands(in *ir.Instr) []string {
	names := make([]string, len(in.Args))
	for i, a := range in.Args {
		names[i] = w.get(a)
	}
	return names
}

// literal gives small 64-bit constants the type int: C widens them wherever they are used.
func literal(c *ir.Value) string {
	var text string
	switch x := c.Float(); {
	case c.Type == ir.Bool:
		return strconv.FormatBool(c.Bits != 0)
	case c.Type.IsFloat() && (math.IsNaN(x) || math.IsInf(x, 0)):
		return fmt.Sprintf("bitcast_%s(%s)", c.Type, literal(&ir.Value{Type: c.Type.Int(), Bits: c.Bits}))
	case c.Type.IsFloat():
		if text = strconv.FormatFloat(x, 'g', -1, int(c.Type.Bits())); !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		if c.Type == ir.F32 {
			text += "f"
		}
	case c.Bits > math.MinInt32 && c.Bits <= math.MaxInt32:
		text = strconv.FormatInt(c.Bits, 10)
	default:
		return fmt.Sprintf("(%s)%#xu", c.Type, c.Unsigned())
	}
	if text[0] == '-' {
		return "(" + text + ")"
	}
	return text
}

func (w *writer) statement(in *ir.Instr) {
	switch op := in.Op; {
	case op == ir.Barrier:
		w.line("wait_for_group();")
	case op == ir.Report:
		w.report(in)
	case op == ir.Record:
		w.record(in)
	case op == ir.Store:
		w.store(in)
	case !w.needed[in.Result()]:
		w.line("%s;", w.expression(in))
	case op.IsAccess() && w.loops > 0 && w.needs(RunsIdleLanes):
		w.declare(in.Result(), "keep_if_idle("+w.expression(in)+")")
	case w.hidden[in]:
		w.declare(in.Result(), "veil_test("+w.expression(in)+")")
	default:
		w.declare(in.Result(), w.expression(in))
	}
}
