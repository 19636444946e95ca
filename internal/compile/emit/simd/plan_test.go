package simd

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// Every plan gives the same results, so the conformance suite cannot tell when a kernel loses its best.
func TestPlans(t *testing.T) {
	opt.Strict = true
	archive, err := txtar.ParseFile("testdata/plans.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		f, err := ir.Parse(string(file.Data))
		if err != nil {
			t.Fatalf("%s: %v", file.Name, err)
		}
		facts := analysis.NoFacts(f)
		facts.Size = [3]int64{1000, 1000, 1}
		p := planOf(opt.NewPipeline(facts, opt.Settings{}).Run(f, opt.Specialise...), facts, Target{Lanes: 8, Registers: 16}, 0)
		var gangs []string
		for _, v := range []*version{p.wide, p.band} {
			if v != nil && ir.Contains(v.f.Body, ir.Span) { // without one it gives every gang up
				gangs = append(gangs, fmt.Sprintf("%dx%dx%d", v.lanes, v.vectors, v.height))
			}
		}
		if got := strings.Join(gangs, " "); !strings.HasPrefix(file.Name, got+":") {
			t.Errorf("%s: got %s", file.Name, got)
		}
	}
}
