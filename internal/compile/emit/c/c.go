// Package c prints legalised vector code as C, with GCC and Clang's vector types. It
// has a rule for each operation, and decides nothing. The C includes no header, since
// those would take longer to compile than most kernels.
package c

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/throng/throng/internal/compile/emit"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

//go:embed prelude.h
var prelude string

// Flags returns what a C compiler needs to keep the IR's meaning, and to use an instruction set.
func Flags(isa target.ISA) []string {
	// gcc 12 can rewrite a loop's address as an offset from nil, and then takes what follows it to be unreachable.
	flags := []string{"-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off", "-fno-builtin", "-fno-delete-null-pointer-checks"}
	if isa == target.SSE42 {
		flags = append(flags, "-msse4.2")
	}
	if isa.IsAVX() {
		flags = append(flags, "-mavx2", "-mfma", "-mbmi", "-mbmi2", "-mpopcnt")
	}
	if isa == target.AVX512 {
		flags = append(flags, "-mavx512f", "-mavx512cd", "-mavx512bw", "-mavx512dq", "-mavx512vl")
	}
	return flags
}

// A printer writes one file.
type printer struct {
	strings.Builder
	isa     target.ISA
	vectors map[ir.Type]bool // that need a typedef
	indent  int
	line    string // the last of Go that was marked

	names  map[*ir.Value]string
	labels map[*ir.Instr]string
}

// Print returns the source of a kernel's functions, each of which follows those that it calls. It exports the last.
func Print(kernel string, funcs []*ir.Func, isa target.ISA) string {
	p := &printer{isa: isa, vectors: map[ir.Type]bool{}}
	for i, f := range funcs {
		p.function(f, i == len(funcs)-1)
	}
	var head strings.Builder
	fmt.Fprintf(&head, "// Kernel %+q for %s.\n// Compile with %s\n\n%s\n", kernel, isa, strings.Join(Flags(isa), " "), prelude)
	for _, t := range slices.Sorted(maps.Keys(p.vectors)) {
		head.WriteString(typedef(t))
	}
	return head.String() + p.String()
}

func (p *printer) printf(format string, args ...any) {
	p.WriteString(emit.Indent(p.indent))
	fmt.Fprintf(p, format, args...)
	p.WriteByte('\n')
}

func (p *printer) function(f *ir.Func, exported bool) {
	p.names, p.labels, p.line = map[*ir.Value]string{}, map[*ir.Instr]string{}, ""
	linkage, result := "INTERNAL", "void"
	if exported {
		linkage = "EXPORTED"
	}
	if len(f.Results) > 0 {
		result = p.typeName(f.Results[0])
	}
	var params []string
	for _, v := range f.Params {
		params = append(params, p.declare(v))
	}
	p.WriteByte('\n')
	p.nest(fmt.Sprintf("%s %s %s(%s) {", linkage, result, f.Name, strings.Join(params, ", ")), f.Body)
}

func (p *printer) nest(head string, region []*ir.Instr) {
	p.printf("%s", head)
	p.indent++
	for _, in := range region {
		if line := emit.Mark(in.Pos); line != "" && line != p.line && !in.Op.IsTerminator() && in.Op != ir.Block {
			p.printf("%s", line)
			p.line = line
		}
		p.statement(in)
	}
	p.indent--
	p.printf("}")
}

// declare names a value, and returns its declarator.
func (p *printer) declare(v *ir.Value) string {
	p.names[v] = emit.Name("v", len(p.names), v.Name)
	return p.typeName(v.Type) + " " + p.names[v]
}

func (p *printer) statement(in *ir.Instr) {
	switch in.Op {
	case ir.Block:
		for _, v := range in.Results {
			p.printf("%s;", p.declare(v))
		}
		p.labels[in] = emit.Name("end", len(p.labels), "")
		p.nest("{", in.Body)
		p.printf("%s:;", p.labels[in])
	case ir.If:
		p.nest(fmt.Sprintf("if (%s) {", p.value(in.Args[0])), in.Body)
	case ir.Loop:
		for i, v := range in.Results {
			p.printf("%s = %s;", p.declare(v), p.value(in.Args[i]))
		}
		p.nest("for (;;) {", in.Body)
	case ir.Br:
		p.assign(in)
		p.printf("goto %s;", p.labels[in.Target])
	case ir.Continue:
		p.assign(in)
	case ir.Return:
		p.printf("%s;", strings.Join(append([]string{"return"}, p.values(in.Args)...), " "))
	case ir.Alloc:
		p.printf("char %s[%d] ALIGNED;", p.nameOf(in.Result()), in.Imm)
	case ir.Spill:
		p.spill(in)
	default:
		if text := p.expression(in); len(in.Results) == 0 {
			p.printf("%s;", text)
		} else {
			p.printf("%s = %s;", p.declare(in.Result()), text)
		}
	}
}

// nameOf names a value that is an array.
func (p *printer) nameOf(v *ir.Value) string {
	p.names[v] = emit.Name("a", len(p.names), v.Name)
	return p.names[v]
}

func (p *printer) spill(in *ir.Instr) {
	t, array := in.Result().Type, p.nameOf(in.Result())
	p.printf("%s %s[%d];", p.typeName(t.Elem()), array, t.Lanes())
	for i, part := range in.Args {
		p.printf("SPILL(%s + %d, %s, %s);", array, i*part.Type.Lanes(), p.typeName(part.Type), p.value(part))
	}
}

// assign gives a branch's operands to its target, all at once: one of a loop's parameters may be another's next value.
func (p *printer) assign(branch *ir.Instr) {
	values := p.values(branch.Args)
	for i, a := range branch.Args {
		if a.Def == branch.Target {
			p.printf("%s %s_%d = %[2]s;", p.typeName(a.Type), values[i], i)
			values[i] = fmt.Sprintf("%s_%d", values[i], i)
		}
	}
	for i, v := range branch.Target.Results {
		p.printf("%s = %s;", p.names[v], values[i])
	}
}
