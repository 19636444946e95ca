package lower

// Package variables. The user's are read at each launch. The standard library's are
// evaluated here, as constants. One that cannot be is read at each launch too, if the
// user's code names it: nothing else can hand its address to a launch.

import (
	"encoding/binary"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/ir/layout"
)

func (f *function) global(g *ssa.Global) *ir.Value {
	name := qualified(g.Pkg.Pkg, g.Name())
	switch {
	case name == "os.Stdin", name == "os.Stdout", name == "os.Stderr":
		return f.Refuse("do I/O: it uses "+name, remedyIO, ir.Ptr)[0]
	case f.source.IsStandard(g.Pkg.Pkg) && (f.Program.Constants[name] != nil || f.evaluate(g, name)):
	case f.source.CanRegister(g):
		f.Vars[g] = name
	default:
		return f.Refuse(fmt.Sprintf("use %s.%s: it is computed when the program runs", g.Pkg.Pkg.Name(), g.Name()), remedyOutside, ir.Ptr)[0]
	}
	return f.Value(ir.Var, ir.Ptr, ir.Attrs{Sym: name})
}

func qualified(pkg *types.Package, name string) string { return pkg.Path() + "." + name }

// evaluate adds a variable to the Program's constants, if it is one.
func (c *Compiler) evaluate(g *ssa.Global, name string) bool {
	v, ok := g.Object().(*types.Var)
	if !ok || c.isAssigned(g) {
		return false
	}
	t := c.Layout(v.Type())
	e := &evaluator{Compiler: c, made: map[string]*ir.Constant{}}
	if root := e.allocate(name, t.Size); t.Size > 0 && !e.variable(root, 0, v) {
		return false
	}
	for name, constant := range e.made {
		c.Program.Constants[name] = constant
	}
	return true
}

// isAssigned reports whether anything but its declaration stores to g.
func (c *Compiler) isAssigned(g *ssa.Global) bool {
	if c.assigned == nil {
		c.assigned = map[ssa.Value]bool{}
		for _, fn := range c.source.Functions() {
			c.noteAssignments(fn)
		}
	}
	return c.assigned[g]
}

func (c *Compiler) noteAssignments(fn *ssa.Function) {
	for _, b := range fn.Blocks {
		for _, in := range b.Instrs {
			if store, ok := in.(*ssa.Store); ok {
				if g, ok := rootOf(store.Addr).(*ssa.Global); ok && fn != g.Pkg.Func("init") {
					c.assigned[g] = true
				}
			}
		}
	}
}

func rootOf(address ssa.Value) ssa.Value {
	switch v := address.(type) {
	case *ssa.FieldAddr:
		return rootOf(v.X)
	case *ssa.IndexAddr:
		return rootOf(v.X)
	case *ssa.UnOp:
		return rootOf(v.X)
	}
	return address
}

// An evaluator writes constant expressions into memory. Its methods report
// whether the expression was one.
type evaluator struct {
	*Compiler
	made map[string]*ir.Constant
	// Memory is named after the variable whose declaration makes it, so that those which copy a pointer share it.
	owner string
	count int
}

func (e *evaluator) allocate(name string, size int64) *ir.Constant {
	e.made[name] = &ir.Constant{Data: make([]byte, size), Pointers: map[int64]string{}}
	return e.made[name]
}

// point writes a pointer to new memory, and then the lengths.
func (e *evaluator) point(to *ir.Constant, at, size int64, lengths ...int64) *ir.Constant {
	e.count++
	name := fmt.Sprintf("%s#%d", e.owner, e.count)
	to.Pointers[at] = name
	for i, n := range lengths {
		binary.LittleEndian.PutUint64(to.Data[at+int64(i+1)*layout.Word:], uint64(n))
	}
	return e.allocate(name, size)
}

func (e *evaluator) variable(to *ir.Constant, at int64, v *types.Var) bool {
	x, info := e.source.Initialiser(v)
	inner := evaluator{Compiler: e.Compiler, made: e.made, owner: qualified(v.Pkg(), v.Name())}
	return x != nil && inner.expr(to, at, e.Layout(v.Type()), x, info)
}

func (e *evaluator) expr(to *ir.Constant, at int64, t *layout.Type, x ast.Expr, info *types.Info) bool {
	switch c := info.Types[x].Value; {
	case t.Kind == reflect.Interface || t.Kind == reflect.Map || t.Kind == reflect.Func:
		return false
	case c != nil && t.Kind == reflect.String:
		s := constant.StringVal(c)
		copy(e.point(to, at, int64(len(s)), int64(len(s))).Data, s)
		return true
	case c != nil:
		putConstant(to.Data[at:], t, c)
		return true
	}
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		v, ok := info.Uses[x].(*types.Var)
		return info.Types[x].IsNil() || ok && e.variable(to, at, v)
	case *ast.UnaryExpr:
		_, isLiteral := x.X.(*ast.CompositeLit)
		return x.Op == token.AND && isLiteral && e.expr(to, at, t, x.X, info)
	case *ast.CompositeLit:
		return e.literal(to, at, t, x, info)
	}
	return false
}

func (e *evaluator) literal(to *ir.Constant, at int64, t *layout.Type, lit *ast.CompositeLit, info *types.Info) bool {
	if t.Kind == reflect.Pointer {
		return e.literal(e.point(to, at, t.Elem.Size), 0, t.Elem, lit, info)
	}
	values, indices := slices.Clone(lit.Elts), make([]int64, len(lit.Elts))
	var next, length int64
	for i, x := range values {
		if pair, ok := x.(*ast.KeyValueExpr); ok {
			values[i] = pair.Value
			if t.Kind == reflect.Struct {
				next = int64(slices.IndexFunc(t.Fields, func(f layout.Field) bool { return f.Name == pair.Key.(*ast.Ident).Name }))
				if next < 0 {
					return false // the key is a promoted field
				}
			} else {
				next, _ = constant.Int64Val(constant.ToInt(info.Types[pair.Key].Value))
			}
		}
		indices[i], next, length = next, next+1, max(length, next+1)
	}
	if t.Kind == reflect.Slice {
		to, at = e.point(to, at, length*t.Elem.Size, length, length), 0
	}
	for i, x := range values {
		var part layout.Field
		if t.Kind == reflect.Struct {
			part = t.Fields[indices[i]]
		} else {
			part = layout.Field{Offset: indices[i] * t.Elem.Size, Type: t.Elem}
		}
		if !e.expr(to, at+part.Offset, part.Type, x, info) {
			return false
		}
	}
	return true
}
