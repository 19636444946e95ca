package explain

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/compile/vector/plan"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/testing/irtest"
	"github.com/throng/throng/internal/testing/passtest"
)

// sum adds up some type with some operation, at steps from thread to thread and from one iteration to the next.
const sum = `func "f" (%%n.n:i64) {
	root $0 "a" global #0 stable
	root $1 "out" global #0 written alone
	%%i:i64 = threadid
	%%row:i64 = mul %%i %[3]d:i64
	%%total:%[1]s = block ^0 {
		%%k:i64 %%s.sum:%[1]s = loop 0:i64 0:%[1]s @"f.go":3:1 {
			%%done:bool = les %%n.n %%k
			if %%done {
				br ^0 %%s.sum
			}
			%%step:i64 = mul %%k %[4]d:i64
			%%at:i64 = add %%row %%step
			%%x:%[1]s = load %%at $0
			%%t:%[1]s = %[2]s %%s.sum %%x
			%%next:i64 = add %%k 1:i64
			continue %%next %%t
		}
	}
	%%place:i64 = mul %%i 4:i64
	store %%place %%total $1
	return
}`

func TestLoopsAndTheirAccesses(t *testing.T) {
	for _, c := range []struct {
		t, op          string
		thread, stride int
		want           string
	}{
		{"f32", "fadd", 4, 4000, "loop with threads as lanes"},
		{"i32", "add", 4000, 4, "loop with its iterations as lanes"},
		{"f32", "fadd", 4000, 4, "loop with threads as lanes, since sum is added up in Go's order (//throng:relaxed allows any); transposed load from a"},
	} {
		f := irtest.Parse(t, fmt.Sprintf(sum, c.t, c.op, c.thread, c.stride))
		planned := plan.New(f, target.Of(target.AVX2), passtest.Pipeline(f))
		var told []string
		for in, step := range steps(planned.Phases[0].Usual()) {
			if in.Op == ir.Loop {
				told = append(told, describeLoop(step.runs, planned.Obstacles[in.Pos]))
			} else if in.Op == ir.Load && pattern(in, step.offset) != "" {
				told = append(told, pattern(in, step.offset)+" "+step.root.Name)
			}
		}
		if got := strings.Join(slices.Compact(told), "; "); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
