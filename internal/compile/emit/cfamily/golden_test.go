package cfamily

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// One small kernel for each part of the writer, and its source for each target.

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// TestGolden emits the first section of testdata/NAME.txtar, and expects a section for each target.
func TestGolden(t *testing.T) {
	opt.Strict = true
	faulty := func(scalar bool, defines ...string) []Target {
		return []Target{{Dialect: OpenCL, Scalar: scalar, Defines: defines}}
	}
	for name, c := range map[string]struct {
		targets []Target
		group   [3]int64
		options Options
		whole   bool // with what it takes from the header
	}{
		"saxpy":   {targets: Typical, whole: true},
		"control": {targets: Typical},
		"group":   {targets: Typical, group: [3]int64{64, 1, 1}},
		"float64": {targets: Typical, options: Options{Split: true, Follows: true}},
		"veils":   {targets: faulty(false, FoldsFloats, CutsLoops, RunsIdleLanes)},
		"turns":   {targets: faulty(true, MisplacesBarriers), group: [3]int64{8, 1, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("testdata", name+".txtar")
			want, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			got := &txtar.Archive{Comment: want.Comment, Files: slices.Clone(want.Files[:1])}
			for _, target := range c.targets {
				source := emitText(t, string(want.Files[0].Data), target, c.group, c.options)
				if !c.whole {
					source = source[strings.Index(source, "struct params {"):]
				}
				file := txtar.File{Name: target.Dialect.Name, Data: []byte(source)}
				got.Files = append(got.Files, file)
				if !*update && !slices.ContainsFunc(want.Files, func(f txtar.File) bool { return f.Name == file.Name && string(f.Data) == source }) {
					t.Errorf("for %s, got\n%srun with -update if that is right", file.Name, source)
				}
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(got), 0o666); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func emitText(t *testing.T, text string, target Target, group [3]int64, o Options) string {
	t.Helper()
	f, err := ir.Parse(text)
	if err == nil {
		err = ir.Verify(f)
	}
	if err != nil {
		t.Fatal(err)
	}
	facts := analysis.NoFacts(f)
	facts.Size, facts.Group = [3]int64{1 << 20, 1, 1}, group
	k, err := Prepare(f, facts, target)
	if err != nil {
		t.Fatal(err)
	}
	o.Axes = k.Axes
	return k.Emit(o).Source
}
