package lower

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"
)

func TestFoldRanges(t *testing.T) {
	for clause, want := range map[string]bool{
		"range *p": true, "i = range (*p)": true, "range p": true, "range rows[len(p)]": true, "range [4]int(rows[0][:])": true,
		"i, _ = range *p": false, "range rows": false, "range rows[len(rows)]": false, "range *next()": false, "range <-arrays": false,
	} {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "p.go", "package p; func f(i int, p *[4]int, rows [][4]int, next func() *[4]int, arrays chan [4]int) { for "+clause+" {} }", 0)
		if err != nil {
			t.Fatal(err)
		}
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Scopes: map[ast.Node]*types.Scope{}}
		if _, err := new(types.Config).Check("p", fset, []*ast.File{file}, info); err != nil {
			t.Fatal(err)
		}
		FoldRanges(info)
		// Package ssa looks inside parentheses.
		x := ast.Unparen(file.Decls[0].(*ast.FuncDecl).Body.List[0].(*ast.RangeStmt).X)
		if got := info.Types[x].Value != nil; got != want {
			t.Errorf("%s: folded is %t, want %t", clause, got, want)
		}
	}
}
