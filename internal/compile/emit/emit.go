// Package emit holds what the writers of C have in common.
package emit

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/throng/throng/internal/ir"
)

// Operators are the operations that C has a symbol for. It may need unsigned operands.
var Operators = map[ir.Op]string{
	ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.And: "&", ir.Or: "|", ir.Xor: "^",
	ir.FAdd: "+", ir.FSub: "-", ir.FMul: "*", ir.FDiv: "/",
	ir.Eq: "==", ir.Ne: "!=", ir.LtS: "<", ir.LeS: "<=", ir.LtU: "<", ir.LeU: "<=",
	ir.FEq: "==", ir.FNe: "!=", ir.FLt: "<", ir.FLe: "<=",
	ir.Shl: "<<", ir.ShrS: ">>", ir.ShrU: ">>", ir.DivS: "/", ir.DivU: "/", ir.RemS: "%", ir.RemU: "%",
}

// Name returns the nth identifier. Its prefix keeps it clear of C's own.
func Name(prefix string, n int, hint string) string {
	if hint == "" {
		return fmt.Sprint(prefix, n)
	}
	return fmt.Sprintf("%s%d_%s", prefix, n, ir.Identifier(hint))
}

// Indent returns the start of a line.
func Indent(depth int) string {
	const maxDepth = 24
	return strings.Repeat("\t", min(depth, maxDepth))
}

// Mark returns a comment that names a line of Go, or "" if pos is none.
func Mark(pos *ir.Pos) string {
	if pos == nil || pos.Line == 0 {
		return ""
	}
	return fmt.Sprintf("// %+q:%d", filepath.Base(pos.File), pos.Line)
}
