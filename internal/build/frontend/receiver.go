package frontend

// Passing the receiver of a method value to link.Bind.

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/throng/throng/internal/build/lower"
)

// A receiver is what is kept of the operand of a method value.
type receiver struct {
	kept          types.Type
	before, after string // the text round the operand that gives it
	outer         bool   // it embeds the true receiver, in a field that the site cannot name
}

// selector returns a method value without its type arguments.
func (s *site) selector() *ast.SelectorExpr {
	name, _ := cutTypeArgs(s.expr)
	return name.(*ast.SelectorExpr)
}

// receiver fails if nothing that the site can name fixes the true receiver.
func (s *site) receiver() (r receiver, ok bool) {
	selection := s.pkg.TypesInfo.Selections[s.selector()]
	_, wantsPointer := pointee(selection.Obj().(*types.Func).Signature().Recv().Type())
	t, path := selection.Recv(), selection.Index()
	r.kept = t
	for n, i := range path[:len(path)-1] {
		holder, _ := pointee(t)
		field := holder.Underlying().(*types.Struct).Field(i)
		t = field.Type()
		r.outer = r.outer || !field.Exported() && field.Pkg() != s.pkg.Types
		if !r.outer {
			r.kept, r.after = t, r.after+"."+field.Name()
		} else if _, isPointer := pointee(t); isPointer {
			// Go reads through this pointer now, and what it finds may change.
			if n < len(path)-2 || !wantsPointer {
				return r, false
			}
			wantsPointer = false // a copy of the outer value holds the receiver
		}
	}
	if elem, isPointer := pointee(r.kept); wantsPointer && !isPointer {
		r.kept, r.before = types.NewPointer(r.kept), "&"
	} else if isPointer && !wantsPointer {
		r.kept, r.before = elem, "*"
	}
	return r, true
}

// pointee returns what t points to, or else t.
func pointee(t types.Type) (elem types.Type, isPointer bool) {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem(), true
	}
	return t, false
}

// methodValue names the function that a method value runs on what is kept, in
// one instance of the function around it. It is "" if there is none.
func (s *site) methodValue(c *lower.Compiler, in, made *ssa.Function) string {
	r, ok := s.receiver()
	if !ok || r.outer && len(in.TypeArgs()) > 0 {
		return ""
	}
	if param, isParam := types.Unalias(r.kept).(*types.TypeParam); isParam {
		// Generic source cannot spell the way to an embedded or pointed-to receiver.
		// Its Index would not do: a method may have two lists of them.
		same := func(other *types.TypeParam) bool { return other.Obj().Pos() == param.Obj().Pos() }
		r.kept = in.TypeArgs()[slices.IndexFunc(slices.Collect(in.TypeParams().TypeParams()), same)]
		r.outer = !types.IsInterface(r.kept) && !types.Identical(r.kept, made.FreeVars[0].Type())
	}
	if r.outer {
		return c.MethodValue(r.kept, made)
	}
	return c.Func(made)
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
	r, _ := s.receiver()
	s.wrap(s.selector().X, fmt.Sprintf("%s.Keep(&%s, %s(", linkName, slot, r.before), ")"+r.after+")")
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
