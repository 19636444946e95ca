package lower

// Names of functions and types: those that tell them apart, and those that Go prints.

import (
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// Package returns the package that declares fn, or nil.
func Package(fn *ssa.Function) *types.Package {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if fn.Object() != nil {
		return fn.Object().Pkg()
	} else if fn.Pkg != nil {
		return fn.Pkg.Pkg
	}
	return nil
}

func packagePath(fn *ssa.Function) string {
	if pkg := Package(fn); pkg != nil {
		return pkg.Path()
	}
	return ""
}

// plainName is fn's name without its type arguments.
func plainName(fn *ssa.Function) string {
	name, _, _ := strings.Cut(fn.Name(), "[")
	return name
}

// IsBound reports whether fn is the wrapper of a method value.
func IsBound(fn *ssa.Function) bool { return fn.Parent() == nil && len(fn.FreeVars) == 1 }

// funcName identifies fn, alike in all variants of its package.
func (c *Compiler) funcName(fn *ssa.Function) string {
	name := packagePath(fn) + "." + plainName(fn)
	switch {
	case fn.Parent() != nil:
		at := c.ssa.Fset.PositionFor(fn.Pos(), false)
		name = fmt.Sprintf("%s.func@%s:%d", packagePath(fn), filepath.Base(at.Filename), at.Offset)
	case IsBound(fn):
		name += " bound to " + c.TypeName(fn.FreeVars[0].Type())
	case fn.Signature.Recv() != nil:
		name += " of " + c.TypeName(fn.Signature.Recv().Type())
	case strings.HasSuffix(fn.Name(), "$thunk"):
		name += " thunk of " + c.TypeName(fn.Signature.Params().At(0).Type())
	}
	for _, t := range fn.TypeArgs() {
		name += " [" + c.TypeName(t) + "]"
	}
	return name
}

// traceName is the name that a stack trace would give fn.
func traceName(fn *ssa.Function) string {
	if parent := fn.Parent(); parent != nil {
		isRange := func(f *ssa.Function) bool { _, ok := f.Syntax().(*ast.RangeStmt); return ok }
		n := 1
		for _, sibling := range parent.AnonFuncs[:max(slices.Index(parent.AnonFuncs, fn), 0)] {
			if isRange(sibling) == isRange(fn) {
				n++
			}
		}
		format := "%s.%d"
		if isRange(fn) {
			format = "%s-range%d"
		} else if parent.Parent() == nil {
			format = "%s.func%d"
		}
		return fmt.Sprintf(format, traceName(parent), n)
	}
	name, generic := strings.TrimSuffix(strings.TrimRight(plainName(fn), "#"), "$bound"), ""
	if len(fn.TypeArgs()) > 0 {
		generic = "[...]"
	}
	if recv := fn.Signature.Recv(); recv == nil {
		name += generic
	} else if p, ok := types.Unalias(recv.Type()).(*types.Pointer); ok {
		name = fmt.Sprintf("(*%s%s).%s", baseName(p.Elem()), generic, name)
	} else {
		name = fmt.Sprintf("%s%s.%s", baseName(recv.Type()), generic, name)
	}
	if pkg := Package(fn); pkg != nil && pkg.Name() == "main" {
		return "main." + name
	}
	return packagePath(fn) + "." + name
}

func baseName(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj().Name()
	}
	return "struct"
}

func isLocal(obj *types.TypeName) bool { return obj.Pkg() != nil && obj.Parent() != obj.Pkg().Scope() }

// TypeName identifies t, alike in all variants of its package.
func (c *Compiler) TypeName(t types.Type) string { return c.spellType(t, true) }

// spellType names t by the paths of packages and the structure of local types,
// and by the places of those if located.
func (c *Compiler) spellType(t types.Type, located bool) string {
	var open []*types.Named
	var named func(*types.Named) string
	named = func(t *types.Named) string {
		obj := t.Obj()
		name := types.TypeString(t.Origin(), nil)
		if obj.Pkg() != nil {
			name = obj.Pkg().Path() + "." + obj.Name()
		}
		if !isLocal(obj) || slices.Contains(open, t) {
			return name
		}
		if located {
			at := c.ssa.Fset.PositionFor(obj.Pos(), false)
			name += fmt.Sprintf("@%s:%d", filepath.Base(at.Filename), at.Offset)
		}
		// Each instance of a generic function has local types of its own.
		open = append(open, t)
		defer func() { open = open[:len(open)-1] }()
		return name + "=" + spell(t.Underlying(), named)
	}
	return spell(t, named)
}

// printedName is t's name as package reflect prints it.
func printedName(t types.Type) string {
	return spell(t, func(t *types.Named) string {
		if pkg := t.Obj().Pkg(); pkg != nil {
			return pkg.Name() + "." + t.Obj().Name()
		}
		return t.Obj().Name()
	})
}

// spell writes a type in reflect's style, leaving defined types to named.
func spell(t types.Type, named func(*types.Named) string) string {
	of := func(t types.Type) string { return spell(t, named) }
	list := func(n int, separator string, item func(i int) string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = item(i)
		}
		return strings.Join(items, separator)
	}
	braced := func(keyword string, n int, item func(i int) string) string {
		if n == 0 {
			return keyword + " {}"
		}
		return keyword + " { " + list(n, "; ", item) + " }"
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return "unsafe.Pointer"
		}
		return types.Typ[t.Kind()].Name()
	case *types.Named:
		if args := t.TypeArgs(); args.Len() > 0 {
			return named(t) + "[" + list(args.Len(), ",", func(i int) string { return of(args.At(i)) }) + "]"
		}
		return named(t)
	case *types.Pointer:
		return "*" + of(t.Elem())
	case *types.Slice:
		return "[]" + of(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), of(t.Elem()))
	case *types.Map:
		return "map[" + of(t.Key()) + "]" + of(t.Elem())
	case *types.Chan:
		return [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + of(t.Elem())
	case *types.Struct:
		return braced("struct", t.NumFields(), func(i int) string {
			field := of(t.Field(i).Type())
			if !t.Field(i).Embedded() {
				field = t.Field(i).Name() + " " + field
			}
			if t.Tag(i) != "" {
				field += fmt.Sprintf(" %q", t.Tag(i))
			}
			return field
		})
	case *types.Interface:
		return braced("interface", t.NumMethods(), func(i int) string {
			return t.Method(i).Id() + strings.TrimPrefix(of(t.Method(i).Type()), "func")
		})
	case *types.Signature:
		params := list(t.Params().Len(), ", ", func(i int) string {
			if t.Variadic() && i == t.Params().Len()-1 {
				return "..." + strings.TrimPrefix(of(t.Params().At(i).Type()), "[]")
			}
			return of(t.Params().At(i).Type())
		})
		results := list(t.Results().Len(), ", ", func(i int) string { return of(t.Results().At(i).Type()) })
		if t.Results().Len() > 1 {
			results = "(" + results + ")"
		}
		return strings.TrimSpace("func(" + params + ") " + results)
	}
	return t.String()
}
