package lower

// Names of types: those that tell them apart, and those that Go prints.

import (
	"fmt"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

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
		open = append(open, t)
		defer func() { open = open[:len(open)-1] }()
		if located {
			at := c.ssa.Fset.PositionFor(obj.Pos(), false)
			name += fmt.Sprintf("@%s:%d", filepath.Base(at.Filename), at.Offset)
			// Each instance of a generic function has local types of its own.
			for _, arg := range c.instanceOf(obj) {
				name += "[" + spell(arg, named) + "]"
			}
		}
		return name + "=" + spell(t.Underlying(), named)
	}
	return spell(t, named)
}

// instanceOf returns the type arguments of the function that declares a local
// type. Package ssa does not record them, so this looks for code that uses it.
func (c *Compiler) instanceOf(local *types.TypeName) []types.Type {
	args, known := c.instances[local]
	if known {
		return args
	}
	for _, fn := range c.source.Functions() {
		if instanceDeclares(fn, local) && uses(fn, local) {
			args = fn.TypeArgs()
			break
		}
	}
	c.instances[local] = args
	return args
}

// mentionsInstanceLocal reports whether a type that is local to a generic function is part of t's name.
func (c *Compiler) mentionsInstanceLocal(t types.Type) (found bool) {
	spell(t, func(t *types.Named) string {
		found = found || isLocal(t.Obj()) && slices.ContainsFunc(c.source.Functions(), func(fn *ssa.Function) bool { return instanceDeclares(fn, t.Obj()) })
		return ""
	})
	return found
}

// instanceDeclares reports whether fn is, or is inside, an instance of the generic function that declares a type.
func instanceDeclares(fn *ssa.Function, local *types.TypeName) bool {
	declared := fn
	for declared.Parent() != nil {
		declared = declared.Parent()
	}
	s := declared.Syntax()
	return len(fn.TypeArgs()) > 0 && s != nil && s.Pos() < local.Pos() && local.Pos() < s.End()
}

// uses reports whether a type is part of that of any value in fn.
func uses(fn *ssa.Function, obj *types.TypeName) (found bool) {
	look := func(t types.Type) {
		spell(t, func(t *types.Named) string { found = found || t.Obj() == obj; return "" })
	}
	for _, b := range fn.Blocks {
		for _, in := range b.Instrs {
			if assertion, ok := in.(*ssa.TypeAssert); ok {
				look(assertion.AssertedType)
			}
			for _, operand := range in.Operands(nil) {
				if callee, ok := (*operand).(*ssa.Function); ok {
					for _, arg := range callee.TypeArgs() {
						look(arg)
					}
				} else if *operand != nil {
					look((*operand).Type())
				}
			}
		}
	}
	return found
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

// embeddedName is the name that a field gets by embedding t itself.
func embeddedName(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return embeddedName(t.Elem())
	case *types.Named:
		return t.Obj().Name()
	}
	return printedName(t)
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
		elem := of(t.Elem())
		if t.Dir() == types.SendRecv && strings.HasPrefix(elem, "<-") {
			elem = "(" + elem + ")"
		}
		return [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + elem
	case *types.Struct:
		return braced("struct", t.NumFields(), func(i int) string {
			field := of(t.Field(i).Type())
			if name := t.Field(i).Name(); !t.Field(i).Embedded() {
				field = name + " " + field
			} else if name != embeddedName(t.Field(i).Type()) {
				field = name + " = " + field // by way of an alias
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
