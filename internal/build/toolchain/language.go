// This file lets rewritten files of old modules call the generic functions of package link.

package toolchain

import (
	"bytes"
	"cmp"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/version"
	"maps"
	"path/filepath"
	"slices"
)

// oldLanguage is the lowest version that a //go:build line can give a file. It has
// generics, and its loops still share their variables between iterations.
const oldLanguage = "go1.21"

var byteOrderMark = []byte("\uFEFF")

// allowGenerics returns files with those of older modules raised to oldLanguage.
func (inv *invocation) allowGenerics(files map[string][]byte) map[string][]byte {
	old := map[string]bool{}
	for _, pkg := range inv.packages {
		// The go command takes a module without a go line for go 1.16.
		old[pkg.Dir] = pkg.Module != nil && version.Compare("go"+cmp.Or(pkg.Module.GoVersion, "1.16"), oldLanguage) < 0
	}
	files = maps.Clone(files)
	for path, src := range files {
		if old[filepath.Dir(path)] {
			files[path] = raiseLanguage(path, src)
		}
	}
	return files
}

// raiseLanguage replaces a file's build constraints, which have already selected it.
func raiseLanguage(path string, src []byte) []byte {
	src = withPosition(path, src)
	fset := token.NewFileSet()
	f, err := parser.ParseFile(fset, path, src, parser.PackageClauseOnly|parser.ParseComments)
	if err != nil || f.GoVersion != "" {
		return src
	}
	for _, group := range f.Comments {
		for _, c := range group.List {
			if constraint.IsGoBuild(c.Text) || constraint.IsPlusBuild(c.Text) {
				copy(src[fset.File(c.Pos()).Offset(c.Pos())+len("//"):], bytes.Repeat([]byte(" "), len(c.Text)-len("//")))
			}
		}
	}
	return slices.Concat([]byte("//go:build "+oldLanguage+"\n\n"), src)
}

// withPosition returns a copy of src that says it is the file at path.
func withPosition(path string, src []byte) []byte {
	return slices.Concat([]byte("//line "+path+":1:1\n"), bytes.TrimPrefix(src, byteOrderMark))
}
