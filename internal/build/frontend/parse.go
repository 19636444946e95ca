package frontend

// Parsing no more than is needed. Much of any program's source is Go's runtime
// and the packages round it, whose bodies no kernel can run.

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/throng/throng/internal/build/lower"
)

// standardPath returns the import path of the standard package in a directory, or "".
func (cfg Config) standardPath(dir string) string {
	if path, ok := strings.CutPrefix(filepath.ToSlash(dir), filepath.ToSlash(filepath.Join(cfg.GOROOT, "src"))+"/"); ok {
		return path
	}
	return ""
}

// parse leaves out the bodies in an opaque package, but for those that the type checker insists on.
func (cfg Config) parse(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, src, parser.AllErrors|parser.ParseComments|parser.SkipObjectResolution)
	path := cfg.standardPath(filepath.Dir(name))
	if path != "" {
		err = dropGenericMethods(fset, file, err)
	}
	if err != nil || !lower.Opaque(path) {
		return file, err
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && !isGeneric(fn) && fn.Name.Name != "init" {
			fn.Body = nil
		}
	}
	return file, nil
}

func isGeneric(fn *ast.FuncDecl) bool {
	if fn.Recv == nil || fn.Type.TypeParams != nil {
		return fn.Type.TypeParams != nil
	}
	for n := range ast.Preorder(fn.Recv) {
		switch n.(type) {
		case *ast.IndexExpr, *ast.IndexListExpr:
			return true
		}
	}
	return false
}
