package frontend

// Giving launches the addresses of the package variables that kernels read.

import (
	"cmp"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/throng/throng/internal/build/lower"
)

// findMentions notes which of the user's functions name each variable of the standard library.
func (p *ssaProgram) findMentions() {
	p.mentions = map[*ssa.Global][]*ssa.Function{}
	for _, fn := range p.functions {
		if !p.isOwn(lower.Package(fn)) {
			continue
		}
		for _, b := range fn.Blocks {
			for _, in := range b.Instrs {
				for _, operand := range in.Operands(nil) {
					if g, ok := (*operand).(*ssa.Global); ok && p.IsStandard(g.Pkg.Pkg) && token.IsExported(g.Name()) {
						p.mentions[g] = append(p.mentions[g], fn)
					}
				}
			}
		}
	}
}

func (p *ssaProgram) CanRegister(g *ssa.Global) bool {
	return !p.IsStandard(g.Pkg.Pkg) || p.mentions[g] != nil
}

// registerVars has each variable registered by its package or, if that is standard, by those that name it.
func (rw *rewriter) registerVars() {
	names := rw.compiler.Vars
	for _, g := range slices.SortedFunc(maps.Keys(names), func(a, b *ssa.Global) int { return cmp.Compare(names[a], names[b]) }) {
		if g.Object() != nil && !rw.IsStandard(g.Pkg.Pkg) {
			rw.register(g, rw.packages[g.Pkg.Pkg], g.Pos())
		}
		for _, fn := range rw.mentions[g] {
			rw.register(g, rw.packages[lower.Package(fn)], fn.Pos())
		}
	}
}

// register makes a variable known as soon as it is initialised. Go takes the first declaration
// that is ready, so this goes in the first file that is built whenever the one at pos is.
func (rw *rewriter) register(g *ssa.Global, pkg *packages.Package, pos token.Pos) {
	isTest := func(pos token.Pos) bool {
		return pos.IsValid() && strings.HasSuffix(rw.ssa.Fset.File(pos).Name(), "_test.go")
	}
	for _, syntax := range pkg.Syntax {
		if isTest(syntax.Pos()) != isTest(pos) || rw.sourceName(pkg, syntax) == "" {
			continue
		}
		file, name := rw.file(pkg, syntax), g.Name()
		if g.Pkg.Pkg != pkg.Types {
			name = file.importName(g.Pkg.Pkg.Path()) + "." + name
		}
		file.declare(fmt.Sprintf("var _ = %s.Var(%q, &%s)", linkName, rw.compiler.Vars[g], name))
		return
	}
}
