package cfamily

// The kernel's arguments: buffers, and a struct of fields.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/ir"
)

type field struct {
	Field
	ctype, name string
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
