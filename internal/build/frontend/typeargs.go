package frontend

// Naming types at a site: the type parameters around it, which tell a launch
// what instance it has, and the type arguments that were inferred for it.

import (
	"fmt"
	"go/ast"
	"go/types"
	"iter"
	"slices"
	"strings"
)

// typeParamPointers returns the name of a pointer type for each type parameter
// of the function that the site is in. They are aliases, declared before
// anything can shadow a parameter.
func (s *site) typeParamPointers() (names []string) {
	decl, isFunc := s.path[len(s.path)-2].(*ast.FuncDecl)
	if !isFunc {
		return nil
	}
	for n := range ast.Preorder(decl) {
		if n == decl.Body {
			break
		}
		id, _ := n.(*ast.Ident)
		if _, isType := s.pkg.TypesInfo.Defs[id].(*types.TypeName); !isType {
			continue
		}
		param, alias := id.Name, fmt.Sprint(linkName, "Pointer", len(names))
		if param == "_" {
			suffix := fmt.Sprint("throngT", len(names))
			s.insert(id.End(), suffix)
			param += suffix
		}
		s.insert(decl.Body.Lbrace+1, fmt.Sprintf("type %s = *%s; ", alias, param))
		names = append(names, alias)
	}
	return names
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
		if !all(args.Types(), s.canName) {
			return false
		}
		if obj.Pkg() == nil || obj.Pkg() == s.pkg.Types {
			return s.sees(obj)
		}
		return obj.Exported() && (s.pkg.Imports[obj.Pkg().Path()] != nil || !strings.Contains(obj.Pkg().Path(), "internal"))
	}
	canNameMember := func(member types.Object) bool {
		return (member.Exported() || member.Pkg() == s.pkg.Types) && s.canName(member.Type())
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
	case *types.Pointer, *types.Slice, *types.Array, *types.Chan:
		return s.canName(t.(interface{ Elem() types.Type }).Elem())
	case *types.Map:
		return s.canName(t.Key()) && s.canName(t.Elem())
	case *types.Signature:
		return s.canName(t.Params()) && s.canName(t.Results())
	case *types.Tuple:
		return all(t.Variables(), func(v *types.Var) bool { return s.canName(v.Type()) })
	case *types.Interface:
		return t.NumEmbeddeds() == 0 && all(t.Methods(), func(m *types.Func) bool { return canNameMember(m) })
	case *types.Struct:
		return all(t.Fields(), func(f *types.Var) bool { return canNameMember(f) })
	}
	return false
}

func all[T any](items iter.Seq[T], ok func(T) bool) bool {
	for item := range items {
		if !ok(item) {
			return false
		}
	}
	return true
}
