package lower

// The specification's "For statements with range clause": if at most one iteration
// variable is present and len(x) is constant, x is not evaluated. Package ssa evaluates it.

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

// FoldRanges makes each such x the constant len(x). It must precede building the package's SSA form.
func FoldRanges(info *types.Info) {
	for n := range info.Scopes {
		loop, ok := n.(*ast.RangeStmt)
		if !ok || loop.Value != nil { // Go's compiler counts a blank as present
			continue
		}
		x := info.Types[loop.X]
		if length, ok := arrayLength(x.Type); ok && !callsOrReceives(info, loop.X) {
			x.Type, x.Value = types.Typ[types.Int], constant.MakeInt64(length)
			info.Types[loop.X], info.Types[ast.Unparen(loop.X)] = x, x
		}
	}
}

// arrayLength returns the length of an array type, or of the array that a pointer type points to.
func arrayLength(t types.Type) (int64, bool) {
	if t == nil {
		return 0, false
	}
	if p, ok := t.Underlying().(*types.Pointer); ok {
		t = p.Elem()
	}
	array, ok := t.Underlying().(*types.Array)
	if !ok {
		return 0, false
	}
	return array.Len(), true
}

// callsOrReceives reports whether x holds what keeps len(x) from being constant.
func callsOrReceives(info *types.Info, x ast.Expr) (found bool) {
	ast.Inspect(x, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.UnaryExpr:
			found = found || n.Op == token.ARROW
		case *ast.CallExpr:
			if info.Types[n].Value != nil {
				return false
			}
			found = found || !info.Types[n.Fun].IsType()
		}
		return !found
	})
	return found
}
