package irtest

import (
	"strings"
	"testing"

	"github.com/throng/throng/internal/ir"
)

func TestExamplesAreWellFormed(t *testing.T) {
	for _, e := range append(Examples(4, 1, 2), Crowded(1, 4), Crowded(2, 8)) {
		if again := Parse(t, e.String()); again.String() != e.String() || ir.Verify(e.Func) != nil {
			t.Errorf("%s does not survive as text:\n%s", e.Title, e.Func)
		}
	}
}

// A quiet test notes its errors, and does not fail.
type quiet struct {
	testing.TB
	failed bool
}

func (q *quiet) Errorf(string, ...any) { q.failed = true }

func TestCompareTellsOperationsApart(t *testing.T) {
	twins := map[ir.Op]ir.Op{ir.LtS: ir.LeS, ir.LeU: ir.LeS, ir.FMin: ir.Lesser, ir.Round: ir.RoundEven, ir.ShrS: ir.ShrU, ir.UToF: ir.SToF}
	memory := Memory()
	for _, e := range Examples(8, 2) {
		for op, twin := range twins {
			if !strings.HasPrefix(e.Title, op.String()+" [") || !strings.Contains(e.Title, "x16") || e.HasConstant {
				continue
			}
			q, wrong := &quiet{TB: t}, Parse(t, strings.ReplaceAll(e.String(), "= "+op.String(), "= "+twin.String()))
			if e.Compare(q, memory, 12, func() { Interpret(t, wrong, memory) }) || !q.failed {
				t.Errorf("%s passes with %s", e.Title, twin)
			}
		}
	}
}
