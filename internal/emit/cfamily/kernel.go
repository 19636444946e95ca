package cfamily

// The kernel's function: its arguments, its memory, and where a thread is.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/opt"
	"github.com/throng/throng/internal/soften"
)

// A unit is one source file in the making.
type unit struct {
	*Code
	Options
	Target
	facts  opt.Facts
	tables soften.Tables

	functions strings.Builder
	arguments []string // the declarations of Code.Buffers
	fields    []field
}

type field struct {
	Field
	ctype, name string
}

const axisNames = "xyz"

func (u *unit) kernel(f *ir.Func) {
	w := newWriter(u, f, u.facts)
	for i, p := range f.Params {
		if w.needed[p] {
			w.param(i, p)
		}
	}
	w.declareRoots()
	w.probes = w.mayBeCut()
	w.Reports = w.probes || ir.Contains(f.Body, ir.Report, ir.Record)
	if w.Reports || w.Follows {
		w.declareStatus()
	}
	w.locateThread()
	w.region(f.Body, nil)
	if w.probes {
		w.line("probe_loops(status);")
	}

	d, entry := u.Dialect, u.Dialect.entry
	if g := u.facts.Group; u.facts.Grouped() {
		entry = fmt.Sprintf(d.boundedEntry, g[0], g[1], g[2], u.facts.GroupThreads())
	}
	loads := u.declareFields()
	arguments := slices.Concat(u.arguments, []string{fmt.Sprintf(d.params, "struct params", len(u.arguments))}, d.grid)
	fmt.Fprintf(&u.functions, "%s %s(\n\t%s\n) {\n%s%s}\n", entry, Entry, strings.Join(arguments, ",\n\t"), loads, w.text())
}

// buffer adds an argument, unless it is there, and returns its name.
func (u *unit) buffer(b Buffer, declaration, name string) string {
	if !slices.Contains(u.Buffers, b) {
		u.arguments = append(u.arguments, fmt.Sprintf(u.Dialect.buffer, u.Dialect.spaces[ir.Global]+declaration+name, len(u.Buffers)))
		u.Buffers = append(u.Buffers, b)
	}
	return name
}

// field adds a field, unless it is there, and returns the name of its value.
func (u *unit) field(kind FieldKind, index int, t ir.Type, name string) string {
	f := field{Field{kind, index, int(max(t.Size(), 4))}, t.String(), name}
	if t == ir.Bool {
		f.ctype = "u32"
	}
	if !slices.Contains(u.fields, f) {
		u.fields = append(u.fields, f)
	}
	return name
}

// declareFields writes their structs, and returns the statements that read them.
func (u *unit) declareFields() string {
	slices.SortStableFunc(u.fields, func(a, b field) int { return cmp.Compare(b.Size, a.Size) })
	size := 0
	for _, f := range u.fields {
		size += f.Size
	}
	if size%8 != 0 || size == 0 {
		u.fields = append(u.fields, field{Field{Padding, 0, 8 - size%8}, fmt.Sprint("i", 8*(8-size%8)), "padding"})
	}
	var loads strings.Builder
	u.functions.WriteString("struct params {\n")
	from, size := "p.", 0
	for _, f := range u.fields {
		if size == u.Dialect.maxParams {
			u.functions.WriteString("};\n\nstruct more_params {\n")
			from = u.buffer(Buffer{Kind: MoreFields}, "const struct more_params *", "more") + "->"
		}
		size += f.Size
		u.Fields = append(u.Fields, f.Field)
		fmt.Fprintf(&u.functions, "\t%s %s;\n", f.ctype, f.name)
		if f.Kind != Padding {
			fmt.Fprintf(&loads, "\tconst %s %s = %s%[2]s;\n", f.ctype, f.name, from)
		}
	}
	u.functions.WriteString("};\n\n")
	u.ByValue = min(size, u.Dialect.maxParams)
	return loads.String()
}

func (w *writer) param(i int, p *ir.Value) {
	w.names[p] = w.field(Param, i, p.Type, w.name("v", p.Name))
	if p.Type == ir.Bool {
		w.names[p] = fmt.Sprintf("(%s != 0)", w.names[p])
	}
}

func (w *writer) declareRoots() {
	// A barrier or an atomic lets a thread see what others write, which restrict denies.
	private := !ir.Contains(w.f.Body, ir.Barrier, ir.Vote, ir.AtomicLoad, ir.AtomicSwap, ir.AtomicCAS, ir.AtomicAdd, ir.AtomicAnd, ir.AtomicOr, ir.AtomicUpdate)
	for i, root := range w.f.Roots {
		element, used := w.elements[root]
		if !used {
			continue
		}
		name := fmt.Sprintf("r%d_%s", i, ir.Identifier(root.Name))
		w.roots[root] = name
		restrict := ""
		if root.Stable || root.Alone && private {
			restrict = w.Dialect.restrict + " "
		}
		var start string
		switch {
		case w.tables[root] != nil:
			w.declareTable(name, w.tables[root])
			continue
		case root.Space != ir.Global:
			start = w.declareArray(root, name+"_words")
		case w.Slots != nil:
			start = w.buffer(Buffer{RootData, w.Slots[i]}, "u8 *", fmt.Sprint("block", w.Slots[i])) + " + " + w.field(RootOffset, i, ir.I64, name+"_offset")
		case !w.Offsets:
			w.buffer(Buffer{RootData, i}, constness(root)+element+" *"+restrict, name)
			continue
		default:
			start = w.buffer(Buffer{RootData, i}, constness(root)+"u8 *"+restrict, name+"_block") + " + " + w.field(RootOffset, i, ir.I64, name+"_offset")
		}
		w.line("%sconst %s = (%[1]s)(%[3]s);", w.pointerTo(root, element), name, start)
	}
}

func constness(root *ir.Root) string {
	if root.Stable {
		return "const "
	}
	return ""
}

func (w *writer) pointerTo(root *ir.Root, element string) string {
	return w.Dialect.spaces[root.Space] + constness(root) + element + " *"
}

func (w *writer) declareArray(root *ir.Root, name string) string {
	size, total, qualifier := root.Size, &w.PrivateBytes, ""
	if root.Space == ir.Shared {
		total, qualifier = &w.SharedBytes, w.Dialect.sharedArray
	}
	if root.PerThread {
		size *= w.facts.GroupThreads()
	}
	words := max((size+7)/8, 1)
	*total += 8 * words
	w.line("%su64 %s[%d];", qualifier, name, words)
	return name
}

func (w *writer) declareTable(name string, words []int64) {
	w.open("constant i64 %s[] =", name)
	for row := range slices.Chunk(words, 6) {
		var text []string
		for _, word := range row {
			text = append(text, fmt.Sprintf("%#x,", uint64(word)))
		}
		w.line("%s", strings.Join(text, " "))
	}
	w.indent--
	w.line("};")
}

func (w *writer) declareStatus() {
	statuses := w.buffer(Buffer{Kind: Statuses}, "struct status *", "statuses")
	if w.Reports {
		w.line("%sstruct status *const status = %s + %s;", w.Dialect.spaces[ir.Global], statuses, w.field(OwnStatus, 0, ir.I32, "own_status"))
	}
	if w.Follows {
		w.open("if (%[1]s >= 0 && statuses[%[1]s].failed)", w.field(LastStatus, 0, ir.I32, "last_status"))
		if w.Reports {
			w.line("report_skipped(status);")
		}
		w.line("return;")
		w.close()
	}
}

// locateThread declares x, y and z. Without groups of the user's, the grid is
// rounded up to groups of the runtime's, and the threads past its end return.
func (w *writer) locateThread() {
	var outside []string
	for axis, letter := range strings.Split(axisNames, "") {
		t := ir.I64
		if w.facts.Size[axis] <= math.MaxInt32 && !w.Scalar {
			t = ir.I32
		}
		unsigned := fmt.Sprint("u", t.Bits())
		position := fmt.Sprintf("(%s)thread_%s", unsigned, letter)
		if w.facts.Grouped() {
			position = fmt.Sprintf("(%s)group_%s * %d + (%[1]s)local_%[2]s", unsigned, letter, w.facts.Group[axis])
		}
		if w.Split {
			position += fmt.Sprintf(" + (%s)%s", unsigned, w.field(PieceStart, axis, ir.I64, "start_"+letter))
		}
		switch {
		case axis >= w.Axes:
			position = "0"
		case !w.facts.Grouped():
			outside = append(outside, fmt.Sprintf("(%s)%s >= (%[1]s)%[3]s", unsigned, letter, w.gridSize(axis)))
		}
		if axis < w.Axes || w.Reports {
			w.line("const %s %s = (%[1]s)(%[3]s);", t, letter, position)
		}
	}
	if outside != nil {
		w.line("if (%s) return;", strings.Join(outside, " || "))
	}
}

func (w *writer) gridSize(axis int) string {
	return w.field(GridSize, axis, ir.I64, "size_"+axisNames[axis:axis+1])
}

// position is the value of an operation that tells where the thread is.
func (w *writer) position(in *ir.Instr) string {
	axis := int(in.Imm)
	letter := axisNames[axis : axis+1]
	switch {
	case in.Op == ir.GridSize:
		return w.gridSize(axis)
	case in.Op == ir.LocalID:
		return "(i64)local_" + letter
	case in.Op == ir.ThreadID:
		return letter
	case w.Split:
		return fmt.Sprintf("(i64)((u64)%s / %d)", letter, w.facts.Group[axis])
	}
	return "(i64)group_" + letter
}

func (w *writer) report(in *ir.Instr) {
	mentioned := [2]string{"0", "0"}
	copy(mentioned[:], w.operands(in))
	w.Checks = append(w.Checks, in)
	w.line("report_failure(status, %d, x, y, z, %s, %s);", len(w.Checks), mentioned[0], mentioned[1])
}

func (w *writer) record(in *ir.Instr) {
	channel, words := int(in.Args[0].Bits), w.operands(in)[1:]
	name := [...]string{ir.Prints: "prints", ir.Panics: "panics"}[channel]
	if in.Imm == 1 && ir.Channel(channel) == ir.Prints {
		w.line("count_message(status);")
	}
	w.open("")
	w.line("const u32 at = reserve_record(&status->used[%d], %s, %s, ((i64)z * %s + y) * %s + x, %d);", channel,
		w.buffer(Buffer{Records, channel}, "i64 *", name), w.field(Capacity, channel, ir.I32, name+"_capacity"), w.gridSize(1), w.gridSize(0), len(words))
	for i, word := range words {
		w.line("if (at) %s[at + %d] = %s;", name, i, word)
	}
	w.close()
}
