package opt

import (
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/testing/irtest"
)

const empty = "func \"f\" () {\n\treturn\n}\n"

func TestOnlyOptimisationsCanBeSwitchedOff(t *testing.T) {
	off, err := ParseOptions(" hoist,tighten ")
	if err != nil {
		t.Fatal(err)
	}
	var dump strings.Builder
	f := irtest.Parse(t, empty)
	NewPipeline(analysis.NoFacts(f), Settings{Off: append(off, "grid"), Dump: &dump}).Run(f, GridPass, TightenPass, HoistPass, SweepPass)
	if want := "// after grid\n" + empty + "\n// after sweep\n" + empty + "\n"; dump.String() != want {
		t.Errorf("dumped\n%swant\n%s", &dump, want)
	}
	for _, name := range []string{"grid", "hiost"} {
		if _, err := ParseOptions(name); err == nil || !strings.Contains(err.Error(), "hoist") {
			t.Errorf("%s: got %v, want a list of the names", name, err)
		}
	}
}

func TestAnalysesLastUntilTheFunctionChanges(t *testing.T) {
	var seen []*analysis.Ranges
	look := Step("look", func(f *analysis.Func) *ir.Func {
		seen = append(seen, f.Ranges())
		return f.Func
	})
	f := irtest.Parse(t, empty)
	NewPipeline(analysis.NoFacts(f), Settings{}).Run(f, look, look, SweepPass, look, TightenPass, look)
	if n := len(slices.Compact(slices.Clone(seen))); seen[0] != seen[1] || n != 3 {
		t.Errorf("the ranges were found %d times, want 3", n)
	}
}
