package simd

import (
	"fmt"
	"strings"

	"github.com/throng/throng/internal/compile/emit"
	"github.com/throng/throng/internal/ir"
)

// A text is indented C. It holds back a turn of vector statements, and writes
// them out one vector after the other. C compilers mostly keep that order.
type text struct {
	out    strings.Builder
	indent int
	line   string     // the last Go line marked
	held   [][]string // by vector
}

// scalarLine writes a declaration that depends on no vector.
func (t *text) scalarLine(format string, args ...any) {
	t.out.WriteString(emit.Indent(t.indent))
	fmt.Fprintf(&t.out, format, args...)
	t.out.WriteByte('\n')
}

// vectorLine writes a statement that concerns the threads of one vector.
func (t *text) vectorLine(vector int, format string, args ...any) {
	for len(t.held) <= vector {
		t.held = append(t.held, nil)
	}
	t.held[vector] = append(t.held[vector], fmt.Sprintf(format, args...))
}

func (t *text) flush() {
	for _, lines := range t.held {
		for _, line := range lines {
			t.scalarLine("%s", line)
		}
	}
	t.held = nil
}

// printf writes any other statement.
func (t *text) printf(format string, args ...any) {
	t.flush()
	t.scalarLine(format, args...)
}

func (t *text) open(format string, args ...any) {
	t.printf("%s", strings.TrimSpace(fmt.Sprintf(format, args...)+" {"))
	t.indent++
}

func (t *text) close() {
	t.flush()
	t.indent--
	t.printf("}")
}

// mark says which line of Go follows.
func (t *text) mark(pos *ir.Pos) {
	line := emit.Mark(pos)
	switch {
	case line == "" || line == t.line:
		return
	case len(t.held) > 0:
		t.held[0] = append(t.held[0], line)
	default:
		t.scalarLine("%s", line)
	}
	t.line = line
}
