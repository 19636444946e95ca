package frontend

// Loading packages, and what lowering asks about them.

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/callgraph"
	"golang.org/x/tools/go/callgraph/vta"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/throng/throng/internal/frontend/lower"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/link"
)

// A program is the loaded packages with their SSA form. It is a lower.Source.
type program struct {
	ssa       *ssa.Program
	packages  map[*types.Package]*packages.Package
	link      *packages.Package
	functions []*ssa.Function // in source order
	calls     *callgraph.Graph
	overlay   map[string][]byte
	trimmed   map[string]string // what -trimpath calls each directory

	directives      []directive
	directiveErrors []string
}

// load returns nil if the packages do not use throng.
func load(cfg Config) (*program, error) {
	p := &program{packages: map[*types.Package]*packages.Package{}, trimmed: map[string]string{}}
	var err error
	if p.overlay, err = cfg.readOverlay(); err != nil {
		return nil, err
	}
	roots, err := packages.Load(&packages.Config{
		Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: cfg.Dir, Env: cfg.Env,
		BuildFlags: cfg.BuildFlags, Tests: cfg.Tests, Overlay: p.overlay,
	}, cfg.Patterns...)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalidGo, err)
	}
	var problems []error
	trimpath := cfg.flag("trimpath") == "true"
	for pkg := range packages.Postorder(roots) {
		p.packages[pkg.Types] = pkg
		for _, e := range pkg.Errors {
			problems = append(problems, e)
		}
		if pkg.PkgPath == lower.Module+"/link" {
			p.link = pkg
		}
		if trimpath {
			p.trimmed[pkg.Dir] = trimmedDir(pkg)
		}
	}
	if len(problems) > 0 {
		return nil, fmt.Errorf("%w: %w", ErrInvalidGo, errors.Join(problems...))
	}
	if p.link == nil {
		return nil, nil
	}
	if protocol, ok := p.link.Types.Scope().Lookup("Protocol").(*types.Const); !ok || protocol.Val().String() != fmt.Sprint(link.Protocol) {
		return nil, errors.New(`this command and the program's throng library are of different versions: use "go tool throng", which follows go.mod`)
	}
	p.build(roots)
	return p, nil
}

func (p *program) build(roots []*packages.Package) {
	p.ssa, _ = ssautil.AllPackages(roots, ssa.InstantiateGenerics)
	for pkg := range packages.Postorder(roots) {
		if !p.IsStandard(pkg.Types) {
			// This ties expressions to values, for finding what to rewrite.
			p.ssa.Package(pkg.Types).SetDebugMode(true)
			p.findDirectives(pkg)
		}
	}
	for pkg := range packages.Postorder(roots) {
		if !p.IsStandard(pkg.Types) || !lower.Opaque(pkg.PkgPath) {
			p.ssa.Package(pkg.Types).Build()
		}
	}
	all := ssautil.AllFunctions(p.ssa)
	type located struct {
		fn   *ssa.Function
		at   token.Position
		name string
	}
	var list []located
	for fn := range all {
		if fn.TypeParams().Len() > len(fn.TypeArgs()) {
			delete(all, fn) // only its instances run
		} else {
			list = append(list, located{fn, p.ssa.Fset.PositionFor(fn.Pos(), false), fn.String()})
		}
	}
	slices.SortFunc(list, func(a, b located) int {
		return cmp.Or(cmp.Compare(a.at.Filename, b.at.Filename), a.at.Offset-b.at.Offset, cmp.Compare(a.name, b.name))
	})
	for _, l := range list {
		p.functions = append(p.functions, l.fn)
	}
	p.calls = vta.CallGraph(all, nil)
}

// kernelCalls returns the calls by which package throng runs a launch's body.
func (p *program) kernelCalls() []ssa.CallInstruction {
	var sites []ssa.CallInstruction
	for _, fn := range p.functions {
		if recv := fn.Signature.Recv(); recv == nil || fn.Name() != "Row" || recv.Type().String() != lower.Module+".hostBody" {
			continue
		}
		for _, b := range fn.Blocks {
			for _, in := range b.Instrs {
				if call, ok := in.(*ssa.Call); ok {
					sites = append(sites, call)
				}
			}
		}
	}
	return sites
}

func (p *program) Functions() []*ssa.Function { return p.functions }

func (p *program) Callees(site ssa.CallInstruction) []*ssa.Function {
	var callees []*ssa.Function
	if node := p.calls.Nodes[site.Parent()]; node != nil {
		for _, edge := range node.Out {
			if edge.Site == site {
				callees = append(callees, edge.Callee.Func)
			}
		}
	}
	slices.SortFunc(callees, func(a, b *ssa.Function) int {
		x, y := p.ssa.Fset.Position(a.Pos()), p.ssa.Fset.Position(b.Pos())
		return cmp.Or(cmp.Compare(a.String(), b.String()), cmp.Compare(x.Filename, y.Filename), x.Offset-y.Offset)
	})
	return callees
}

func (p *program) IsStandard(pkg *types.Package) bool {
	loaded := p.packages[pkg]
	return loaded == nil || loaded.Module == nil && loaded.Name != "main" && !strings.HasPrefix(loaded.PkgPath, "command-line-arguments")
}

// isOwn reports whether a package is code that the user can edit, and not throng itself.
func (p *program) isOwn(pkg *types.Package) bool {
	if p.IsStandard(pkg) {
		return false
	}
	if rest, ok := strings.CutPrefix(pkg.Path(), lower.Module); ok && (rest == "" || rest == "/f32" || rest == "/algo" || strings.HasPrefix(rest, "/internal/devlib")) {
		return false
	}
	m := p.packages[pkg].Module
	return m == nil || m.Main || m.Replace != nil && m.Replace.Version == ""
}

func (p *program) Flags(fn *ssa.Function) ir.Flags {
	var flags ir.Flags
	if !p.isOwn(lower.Package(fn)) {
		flags |= ir.Library
	}
	for _, d := range p.directives {
		if syntax := fn.Syntax(); syntax != nil && syntax.Pos() >= d.covers.Pos() && syntax.End() <= d.covers.End() {
			flags |= d.flag
		}
	}
	return flags
}

func (p *program) Position(pos token.Pos) token.Position {
	at := p.ssa.Fset.Position(pos)
	if dir, ok := p.trimmed[filepath.Dir(at.Filename)]; ok {
		at.Filename = dir + "/" + filepath.Base(at.Filename)
	}
	return at
}

func trimmedDir(pkg *packages.Package) string {
	path := strings.TrimSuffix(pkg.PkgPath, "_test")
	if m := pkg.Module; m != nil && m.Version != "" {
		return m.Path + "@" + m.Version + strings.TrimPrefix(path, m.Path)
	}
	return path
}

func (p *program) Initialiser(v *types.Var) (ast.Expr, *types.Info) {
	info := p.packages[v.Pkg()].TypesInfo
	for _, init := range info.InitOrder {
		if len(init.Lhs) == 1 && init.Lhs[0] == v {
			return init.Rhs, info
		}
	}
	return nil, nil
}

// flag returns the value of a build flag, which GOFLAGS may also give.
func (cfg Config) flag(name string) (value string) {
	goflags := os.Getenv("GOFLAGS")
	for _, setting := range cfg.Env {
		if flags, ok := strings.CutPrefix(setting, "GOFLAGS="); ok {
			goflags = flags
		}
	}
	for _, arg := range slices.Concat(strings.Fields(goflags), cfg.BuildFlags) {
		if flag, v, given := strings.Cut(strings.TrimLeft(arg, "-"), "="); flag == name && given {
			value = v
		} else if flag == name {
			value = "true"
		}
	}
	return value
}

// readOverlay returns the contents that the user's own -overlay gives files.
func (cfg Config) readOverlay() (map[string][]byte, error) {
	name := cfg.flag("overlay")
	if name == "" {
		return nil, nil
	}
	absolute := func(path string) string {
		if filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
		return filepath.Join(cfg.Dir, path)
	}
	text, err := os.ReadFile(absolute(name))
	if err != nil {
		return nil, err
	}
	var overlay struct{ Replace map[string]string }
	if err := json.Unmarshal(text, &overlay); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	contents := map[string][]byte{}
	for path, backing := range overlay.Replace {
		if backing == "" {
			contents[absolute(path)] = []byte("//go:build ignore\n\npackage deleted\n")
		} else if contents[absolute(path)], err = os.ReadFile(absolute(backing)); err != nil {
			return nil, err
		}
	}
	return contents, nil
}
