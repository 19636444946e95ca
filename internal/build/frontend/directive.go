package frontend

// Finding the //throng: comments, and what they cover.

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/ir"
)

// A directive is a //throng: comment. It applies to the functions inside the
// declaration or statement below it.
type directive struct {
	flag   ir.Flags
	covers ast.Node
}

var directiveFlags = map[string]ir.Flags{"fast": ir.Fast, "relaxed": ir.Fast | ir.Relaxed, "unsafe": ir.Unsafe}

func (p *ssaProgram) findDirectives(pkg *packages.Package) {
	for _, file := range pkg.Syntax {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				text, ok := strings.CutPrefix(comment.Text, "//throng:")
				if !ok {
					continue
				}
				name, _, _ := strings.Cut(strings.TrimSpace(text), " ")
				switch covers := p.below(file, group); {
				case directiveFlags[name] == 0:
					p.badDirective(pkg, comment, "unknown directive //throng:"+name, "use //throng:fast, //throng:relaxed or //throng:unsafe")
				case covers == nil:
					p.badDirective(pkg, comment, "misplaced directive //throng:"+name, "put it above a function, or above a statement that holds a function literal")
				default:
					p.directives = append(p.directives, directive{directiveFlags[name], covers})
				}
			}
		}
	}
}

// below returns the largest piece of syntax that starts on the line after a
// comment, if that holds a function.
func (p *ssaProgram) below(file *ast.File, comment *ast.CommentGroup) ast.Node {
	line := p.ssa.Fset.PositionFor(comment.End(), false).Line + 1
	for n := range ast.Preorder(file) {
		if p.ssa.Fset.PositionFor(n.Pos(), false).Line != line {
			continue
		}
		for inner := range ast.Preorder(n) {
			switch inner.(type) {
			case *ast.FuncDecl, *ast.FuncLit:
				return n
			}
		}
		break
	}
	return nil
}

func (p *ssaProgram) badDirective(pkg *packages.Package, comment *ast.Comment, cause, remedy string) {
	at := p.Position(comment.Pos())
	text := fmt.Sprintf("%s: %s\n\t%s", linker.Position(&ir.Pos{File: at.Filename, Line: at.Line, Col: at.Column}), cause, remedy)
	if !slices.Contains(p.directiveErrors, text) {
		file := p.fileAt(pkg, comment.Pos())
		p.directiveErrors, p.directiveBlame[file] = append(p.directiveErrors, text), append(p.directiveBlame[file], text)
	}
}
