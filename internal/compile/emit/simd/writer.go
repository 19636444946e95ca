package simd

import (
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/emit"
	"github.com/throng/throng/internal/ir"
)

// One version of a kernel as a C function, and how its values are held.

// A variable is a value in C. One that is uniform is a scalar, and one that is
// affine the scalar of its first lane. One that varies is vectors, called
// name_0, name_1 and so on; if it is a bool their lanes are 0 or -1.
type variable struct {
	name  string
	t     ir.Type
	shape analysis.Shape
	long  bool // its lanes have 64 bits
	// If short, its lanes have 16 bits, and each part holds two vectors.
	short, signed bool
}

type writer struct {
	*analysis.Uniformity
	text
	*version
	code    *Code
	row     int64 // threads in each of a group's
	scratch *scratch

	ranges    *analysis.Ranges
	needed    map[*ir.Value]bool
	highUsed  map[*ir.Value]bool // something depends on more than its low 16 bits
	shortUses map[*ir.Value]bool
	loaded    map[*ir.Root]bool
	turns     map[*ir.Instr]bool // those that start one
	structs   map[*ir.Instr]*fill

	names           int
	variables       map[*ir.Value]variable
	hoisted         map[*ir.Instr]bool // has been written before the loop over gangs
	spills          []spill            // in scope
	harmlessIndices map[maskedIndex]variable

	skipsIdle bool // see markBusy
	overlaps  bool // gangs may
	aligning  bool // a store has been chosen for gangs to align themselves to

	longMasks bool
	mask      *variable // the threads that are here, never none; nil if all
	frames    []*frame
	tallies   []tally // of the open loops
}

func newWriter(v *version, facts analysis.Facts, code *Code, memory *scratch) *writer {
	f, shapes := v.f, new(analysis.Uniformity) // to a lone thread, everything is uniform
	if v.width() > 1 {
		shapes = analysis.FindUniformity(f)
	}
	w := &writer{
		Uniformity: shapes, version: v, code: code, scratch: memory, row: facts.Group[0],
		ranges: analysis.FindRanges(f, facts), needed: map[*ir.Value]bool{}, highUsed: map[*ir.Value]bool{},
		loaded: ir.RootsOf(f.Body, ir.Load), turns: findTurns(f, shapes), structs: findStructs(f, shapes),
		variables: map[*ir.Value]variable{}, hoisted: map[*ir.Instr]bool{}, harmlessIndices: map[maskedIndex]variable{},
	}
	balance := 0
	for _, in := range slices.Backward(slices.Collect(ir.All(f.Body))) {
		if in.Removable() && !w.needed[in.Result()] {
			continue
		}
		for i, a := range in.Args {
			w.highUsed[a] = w.highUsed[a] || w.usesHigh(in, i)
			if i > 0 || !in.Op.IsAccess() {
				w.needed[a] = true
			} else {
				for _, v := range addressOf(in, w.Uniformity).operands() {
					w.needed[v], w.highUsed[v] = true, true
				}
			}
		}
		if in.Op.IsCompare() && w.Of(in.Result()).Varying {
			balance += int(in.Args[0].Type.Size()) - 6
		}
	}
	w.longMasks, w.shortUses = balance > 0, w.findShortUses()
	return w
}

// usesHigh reports whether more than the low 16 bits of an operand matter.
func (w *writer) usesHigh(in *ir.Instr, operand int) bool {
	switch in.Op {
	case ir.And:
		return w.highUsed[in.Result()] && (!in.Args[1].IsConst || in.Args[1].Unsigned() >= 1<<16)
	case ir.Add, ir.Sub, ir.Mul, ir.Or, ir.Xor:
		return w.highUsed[in.Result()]
	case ir.Store:
		return operand == 0 || in.Narrow == ir.Whole
	}
	return true
}

// function returns the C function: a "version" of the prelude, or else what SHORT_ROWS inlines.
func (w *writer) function(name string, inlined bool) string {
	const parameters = "struct launch *restrict launch, char *locals, i64 x, i64 end, i64 y, i64 z"
	if inlined {
		w.open("INLINE i64 %s(%s, const i64 *args, const i64 *group, char *state)", name, parameters)
	} else {
		w.open("static NOINLINE i64 %s(%s)", name, parameters)
		w.printf("const i64 *const args = launch->args, *const group = (i64 *)locals;")
	}
	for i, p := range w.f.Params {
		v := w.newVariable(p.Name, p.Type, analysis.Shape{})
		w.variables[p] = v
		w.printf("const %s %s = word_%s(args[%d]);", p.Type, v.name, p.Type, i)
	}
	for i, root := range w.f.Roots {
		switch {
		case root.Space == ir.Global:
			w.printf("char *const %s = (char *)args[%d];", w.rootName(root), len(w.f.Params)+i)
		case inlined && root == w.scratch.state:
			w.printf("char *const %s = state;", w.rootName(root))
		default:
			w.printf("char *const %s = locals + %d;", w.rootName(root), w.scratch.offset(root, w.width()))
		}
	}
	switch {
	case ir.Contains(w.f.Body, ir.Span):
	case w.width() == 1:
		w.open("for (; x < end; x++)")
	default:
		w.open("for (; x < end; x += %d)", w.width())
		first := w.defineMask(false, func(int) string { return "first_lanes(end - x)" })
		w.mask = w.defineMask(w.longMasks, func(k int) string { return w.maskPart(*first, w.longMasks, k) })
	}
	if w.region(w.f.Body); w.skipsIdle {
		w.printf("if (!busy) return end;")
	}
	w.close()
	w.printf("return x;")
	w.close()
	return w.out.String() + "\n"
}

func (w *writer) close() {
	w.text.close()
	w.spills = slices.DeleteFunc(w.spills, func(s spill) bool { return s.indent > w.indent })
}

// parts is the number of vectors that hold a value for the whole gang.
func (w *writer) parts(long bool) int {
	if long {
		return 2 * w.vectors
	}
	return w.vectors
}

// name returns a new identifier.
func (w *writer) name(prefix, hint string) string {
	w.names++
	return emit.Name(prefix, w.names, hint)
}

func (w *writer) rootName(root *ir.Root) string {
	return fmt.Sprintf("r%d_%s", slices.Index(w.f.Roots, root), ir.Identifier(root.Name))
}

func (w *writer) newVariable(hint string, t ir.Type, shape analysis.Shape) variable {
	return variable{name: w.name("v", hint), t: t, shape: shape, long: t.Size() == 8 || t == ir.Bool && w.longMasks}
}

func (w *writer) get(v *ir.Value) variable {
	if v.IsConst {
		return variable{name: literal(v), t: v.Type, long: v.Type.Size() == 8}
	}
	return w.variables[v]
}

func literal(c *ir.Value) string {
	switch {
	case c.Type.IsFloat() && (math.IsNaN(c.Float()) || math.IsInf(c.Float(), 0)):
		return fmt.Sprintf("word_%s(%#xull)", c.Type, uint64(c.Bits))
	case c.Type == ir.F32:
		return fmt.Sprintf("(%xf)", c.Float())
	case c.Type == ir.F64:
		return fmt.Sprintf("(%x)", c.Float())
	case c.Type == ir.I64 && c.Bits == math.MinInt64:
		return "((i64)1 << 63)"
	case c.Type == ir.I64 || c.Bits < 0:
		return fmt.Sprintf("(%s)%d", c.Type, c.Bits)
	}
	return fmt.Sprint(c.Bits)
}

// laneType is the type of a variable's lanes.
func (v variable) laneType() ir.Type {
	switch {
	case v.t != ir.Bool:
		return v.t
	case v.long:
		return ir.I64
	}
	return ir.I32
}

func (v variable) part(k int) string { return fmt.Sprintf("%s_%d", v.name, k) }

// vector returns part k of a variable of any shape, with lanes like those of to.
func (w *writer) vector(v variable, long bool, k int) string {
	switch {
	case v.t == ir.Bool:
		return w.maskPart(v, long, k)
	case v.short:
		return v.widened(k)
	case v.shape.Varying:
		return v.part(k)
	case v.shape.Uniform():
		return fmt.Sprintf("splat_%s(%s)", v.t, v.name)
	}
	first := int64(k * w.width() / w.parts(v.long))
	return fmt.Sprintf("(splat_%s(%s) + (iota_%[1]s + %[3]d) * %[4]d)", v.t, v.name, first, v.shape.Stride)
}

// maskPart returns part k of a bool, in lanes of 64 bits if long.
func (w *writer) maskPart(v variable, long bool, k int) string {
	switch {
	case !v.shape.Varying && long:
		return fmt.Sprintf("splat_i64(-(i64)%s)", v.name)
	case !v.shape.Varying:
		return fmt.Sprintf("splat_i32(-(i32)%s)", v.name)
	case v.short && long:
		return fmt.Sprintf("sext(half(%s, %d))", v.widened(k/2), k%2)
	case v.short:
		return v.widened(k)
	case v.long == long:
		return v.part(k)
	case long:
		return fmt.Sprintf("sext(half(%s, %d))", v.part(k/2), k%2)
	}
	return fmt.Sprintf("wrap(%s, %s)", v.part(2*k), v.part(2*k+1))
}

// declare declares a variable, given each part or, with k = 0, its scalar.
func (w *writer) declare(v variable, value func(k int) string) {
	if !v.shape.Varying {
		w.scalarLine("%s %s = %s;", v.t, v.name, value(0))
		return
	}
	for k := range w.parts(v.long) {
		w.vectorLine(k*w.vectors/w.parts(v.long), "v%s %s = %s;", v.laneType(), v.part(k), value(k))
	}
}

// assign is declare for a variable that exists.
func (w *writer) assign(v variable, value func(k int) string) {
	if !v.shape.Varying {
		w.printf("%s = %s;", v.name, value(0))
		return
	}
	for k := range w.parts(v.long) {
		w.vectorLine(k*w.vectors/w.parts(v.long), "%s = %s;", v.part(k), value(k))
	}
}

// like returns from in the form of to, for declare and assign.
func (w *writer) like(to, from variable) func(k int) string {
	return func(k int) string {
		if !to.shape.Varying {
			return from.name
		}
		return w.vector(from, to.long, k)
	}
}

// result makes the variable of a value, without declaring it.
func (w *writer) result(v *ir.Value) variable {
	w.variables[v] = w.newVariable(v.Name, v.Type, w.Of(v))
	return w.variables[v]
}

// atLane returns a variable's value in the lane that the C expression j numbers.
// It may first have to put the variable in an array.
func (w *writer) atLane(v variable, j string) string {
	switch {
	case v.shape.Uniform():
		return v.name
	case v.shape.Affine():
		return fmt.Sprintf("(%s + (%s)%s * %d)", v.name, v.t, j, v.shape.Stride)
	}
	defer w.flush()
	if v.t == ir.Bool {
		return fmt.Sprintf("(%s[%s] & 1)", w.array(v), j)
	}
	return fmt.Sprintf("%s[%s]", w.array(v), j)
}

// A spill is an array that holds the lanes of a variable.
type spill struct {
	of     variable
	array  string
	indent int
}

func (w *writer) spilled(v variable) string {
	for _, s := range w.spills {
		if s.of == v {
			return s.array
		}
	}
	return ""
}

// array returns an array that holds the lanes of a variable.
func (w *writer) array(v variable) string {
	name := w.spilled(v)
	if name != "" {
		return name
	}
	name = w.name("a", "")
	w.spills = append(w.spills, spill{v, name, w.indent})
	w.scalarLine("%s %s[%d];", v.laneType(), name, w.width())
	for k := range w.parts(v.long) {
		w.vectorLine(k*w.vectors/w.parts(v.long), "SPILL(%s + %d, %s);", name, k*w.width()/w.parts(v.long), w.vector(v, v.long, k))
	}
	return name
}
