package frontend

// Wrapping in link.Bind the expressions that make func values which kernels may call.

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/throng/throng/internal/frontend/lower"
	"github.com/throng/throng/internal/ir"
)

// A site is an expression that makes a func value.
type site struct {
	*editedFile
	expr ast.Expr
	path []ast.Node // from expr outwards
}

func (rw *rewriter) bindFuncs() {
	for _, fn := range rw.functions {
		for _, b := range fn.Blocks {
			for _, in := range b.Instrs {
				if ref, ok := in.(*ssa.DebugRef); ok {
					rw.bind(fn, ref)
				}
			}
		}
	}
}

func (rw *rewriter) bind(in *ssa.Function, ref *ssa.DebugRef) {
	made, _ := ref.X.(*ssa.Function)
	if closure, ok := ref.X.(*ssa.MakeClosure); ok {
		made = closure.Fn.(*ssa.Function)
	}
	if !rw.compiler.Values[made] || ref.X.Referrers() != nil && onlyCalled(ref.X, 0) {
		return
	}
	pkg := rw.packages[lower.Package(in)]
	s := rw.siteOf(pkg, ref.Expr)
	if s == nil {
		return
	}
	instance := ir.Instance{Func: rw.compiler.Func(made)}
	for _, v := range made.FreeVars {
		instance.Captures = append(instance.Captures, v.Name())
	}
	for _, t := range in.TypeArgs() {
		instance.TypeArgs = append(instance.TypeArgs, rw.compiler.Type(t))
	}
	if lower.IsBound(made) && !s.keepsReceiver(in, made) {
		return
	}
	id, seen := rw.sites[s.expr]
	if !seen {
		if id = len(rw.sites) + 1; !s.rewrite(id, made) {
			return
		}
		rw.sites[s.expr] = id
	}
	instances := rw.compiler.Program.Sites[id]
	if !slices.ContainsFunc(instances, func(other ir.Instance) bool { return slices.Equal(other.TypeArgs, instance.TypeArgs) }) {
		rw.compiler.Program.Sites[id] = append(instances, instance)
	}
}

// onlyCalled reports whether a func value is never put anywhere that a launch
// could find it. Binding it would only slow plain Go down.
func onlyCalled(v ssa.Value, depth int) bool {
	const maxDepth = 4
	return depth < maxDepth && !slices.ContainsFunc(lower.Users(v), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.MakeClosure:
			return user.Fn != v
		case *ssa.ChangeType:
			return !onlyCalled(user, depth+1)
		case ssa.CallInstruction:
			callee := user.Common().StaticCallee()
			for i, arg := range user.Common().Args {
				if arg == v && (callee == nil || len(callee.Blocks) == 0 || !onlyCalled(callee.Params[i], depth+1)) {
					return true
				}
			}
			return false
		}
		return true
	})
}

// siteOf returns x as a site, if it is the whole of a function literal or of a
// function's name, and is not called on the spot.
func (rw *rewriter) siteOf(pkg *packages.Package, x ast.Expr) *site {
	i := slices.IndexFunc(pkg.Syntax, func(f *ast.File) bool { return f.FileStart <= x.Pos() && x.Pos() < f.FileEnd })
	if _, isLiteral := x.(*ast.FuncLit); i < 0 || !isLiteral && !namesFunc(pkg.TypesInfo, x) {
		return nil
	}
	path, _ := astutil.PathEnclosingInterval(pkg.Syntax[i], x.Pos(), x.End())
	if path = path[max(slices.Index(path, ast.Node(x)), 0):]; path[0] != x {
		return nil
	}
	for _, outer := range path[1:] {
		var inner ast.Expr
		switch outer := outer.(type) {
		case *ast.ParenExpr:
			continue
		case *ast.CallExpr:
			inner = outer.Fun
		case *ast.SelectorExpr:
			inner = outer.Sel
		case *ast.IndexExpr:
			inner = outer.X
		case *ast.IndexListExpr:
			inner = outer.X
		}
		if ast.Unparen(inner) == x {
			return nil
		}
		break
	}
	return &site{rw.file(pkg, pkg.Syntax[i]), x, path}
}

// nameIn returns the last identifier of a possibly qualified and instantiated
// name, and the number of type arguments that follow it.
func nameIn(x ast.Expr) (name *ast.Ident, typeArgs int) {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		return x, 0
	case *ast.SelectorExpr:
		return x.Sel, 0
	case *ast.IndexExpr:
		name, _ = nameIn(x.X)
		return name, 1
	case *ast.IndexListExpr:
		name, _ = nameIn(x.X)
		return name, len(x.Indices)
	}
	return nil, 0
}

func namesFunc(info *types.Info, x ast.Expr) bool {
	name, _ := nameIn(x)
	_, ok := info.Uses[name].(*types.Func)
	return ok
}

// rewrite wraps the site, and reports whether that was possible.
func (s *site) rewrite(id int, made *ssa.Function) bool {
	typeParams, blanks, ok := s.typeParams()
	if !ok || !s.spellTypeArgs() {
		return false
	}
	for _, blank := range blanks {
		s.insert(blank.End(), blankSuffix(blank, typeParams))
	}
	args := []string{fmt.Sprint(id)}
	if lower.IsBound(made) {
		args = append(args, s.keepReceiver(id))
	} else {
		for _, v := range made.FreeVars {
			args = append(args, "&"+v.Name())
		}
	}
	for _, param := range typeParams {
		name := param.Name
		if name == "_" {
			name += blankSuffix(param, typeParams)
		}
		args = append(args, fmt.Sprintf("(*%s)(nil)", name))
	}
	s.wrap(s.expr, linkName+".Bind(", ", "+strings.Join(args, ", ")+")")
	return true
}

func blankSuffix(blank *ast.Ident, params []*ast.Ident) string {
	return fmt.Sprint("throngT", slices.Index(params, blank))
}

// typeParams returns the type parameters of the function that the site is in,
// and those of them that have no name. It fails if one is shadowed.
func (s *site) typeParams() (params, blanks []*ast.Ident, ok bool) {
	decl, isFunc := s.path[len(s.path)-2].(*ast.FuncDecl)
	if !isFunc {
		return nil, nil, true
	}
	for n := range ast.Preorder(decl) {
		if n == decl.Body {
			break
		}
		id, _ := n.(*ast.Ident)
		obj, isType := s.pkg.TypesInfo.Defs[id].(*types.TypeName)
		switch {
		case !isType:
			continue
		case id.Name == "_":
			blanks = append(blanks, id)
		case !s.sees(obj):
			return nil, nil, false
		}
		params = append(params, id)
	}
	return params, blanks, true
}

// sees reports whether an object's name means that object at the site.
func (s *site) sees(obj types.Object) bool {
	_, found := s.pkg.Types.Scope().Innermost(s.expr.Pos()).LookupParent(obj.Name(), s.expr.Pos())
	return found == obj
}

// spellTypeArgs writes out the type arguments that were inferred from the
// site's context, which it is about to lose.
func (s *site) spellTypeArgs() bool {
	name, given := nameIn(s.expr)
	inferred := s.pkg.TypesInfo.Instances[name].TypeArgs
	if inferred.Len() <= given {
		return true
	}
	var spelled []string
	for _, t := range slices.Collect(inferred.Types())[given:] {
		if !s.canName(t) {
			return false
		}
	}
	for _, t := range slices.Collect(inferred.Types())[given:] {
		spelled = append(spelled, types.TypeString(t, func(pkg *types.Package) string {
			if pkg == s.pkg.Types {
				return ""
			}
			return s.importName(pkg.Path())
		}))
	}
	if list := strings.Join(spelled, ", "); given == 0 {
		s.insert(s.expr.End(), "["+list+"]")
	} else {
		s.insert(s.expr.End()-1, ", "+list)
	}
	return true
}

func (s *site) canName(t types.Type) bool {
	visible := func(obj *types.TypeName, args *types.TypeList) bool {
		if slices.ContainsFunc(slices.Collect(args.Types()), func(t types.Type) bool { return !s.canName(t) }) {
			return false
		}
		if obj.Pkg() == nil || obj.Pkg() == s.pkg.Types {
			return s.sees(obj)
		}
		return obj.Exported() && (s.pkg.Imports[obj.Pkg().Path()] != nil || !strings.Contains(obj.Pkg().Path(), "internal"))
	}
	switch t := t.(type) {
	case *types.Basic:
		obj := types.Universe.Lookup(t.Name())
		return obj != nil && s.sees(obj)
	case *types.Named:
		return visible(t.Obj(), t.TypeArgs())
	case *types.Alias:
		return visible(t.Obj(), t.TypeArgs())
	case *types.TypeParam:
		return s.sees(t.Obj())
	case *types.Pointer, *types.Slice, *types.Array:
		return s.canName(t.(interface{ Elem() types.Type }).Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool {
			return !f.Exported() && f.Pkg() != s.pkg.Types || !s.canName(f.Type())
		})
	}
	return false
}

// receiver works out the receiver of a method value: its type, and the text
// that goes round the selector's operand to give it.
func (s *site) receiver() (t types.Type, before, after string, ok bool) {
	selection := s.pkg.TypesInfo.Selections[s.expr.(*ast.SelectorExpr)]
	t, path := selection.Recv(), selection.Index()
	for _, i := range path[:len(path)-1] {
		if p, isPointer := t.Underlying().(*types.Pointer); isPointer {
			t = p.Elem()
		}
		field := t.Underlying().(*types.Struct).Field(i)
		if !field.Exported() && field.Pkg() != s.pkg.Types {
			return nil, "", "", false
		}
		t, after = field.Type(), after+"."+field.Name()
	}
	_, wantsPointer := types.Unalias(selection.Obj().(*types.Func).Signature().Recv().Type()).(*types.Pointer)
	if _, isPointer := t.Underlying().(*types.Pointer); wantsPointer && !isPointer {
		before = "&"
	} else if isPointer && !wantsPointer {
		before = "*"
	}
	return t, before, after, true
}

// keepsReceiver reports whether keepReceiver would keep what a method value
// made in this instance of a function is bound to.
func (s *site) keepsReceiver(in, made *ssa.Function) bool {
	t, _, _, ok := s.receiver()
	if param, isParam := types.Unalias(t).(*types.TypeParam); isParam {
		return types.Identical(in.TypeArgs()[param.Index()], made.FreeVars[0].Type())
	}
	return ok
}

// keepReceiver routes a method value's receiver through a link.Slot, and
// returns the expression that takes it out again.
func (s *site) keepReceiver(id int) string {
	slot := fmt.Sprint(linkName, "Slot", id)
	declaration := fmt.Sprintf("var %s %s.Slot", slot, linkName)
	if body := s.enclosingBody(); body != nil {
		s.insert(body.Lbrace+1, declaration+"; ")
	} else {
		s.declare(declaration)
	}
	_, before, after, _ := s.receiver()
	s.wrap(s.expr.(*ast.SelectorExpr).X, fmt.Sprintf("%s.Keep(&%s, %s(", linkName, slot, before), ")"+after+")")
	return fmt.Sprintf("%s.Kept(&%s)", linkName, slot)
}

func (s *site) enclosingBody() *ast.BlockStmt {
	for _, outer := range s.path[1:] {
		switch outer := outer.(type) {
		case *ast.FuncLit:
			return outer.Body
		case *ast.FuncDecl:
			return outer.Body
		}
	}
	return nil
}
