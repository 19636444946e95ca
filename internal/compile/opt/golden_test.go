package opt

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/throng/throng/internal/ir"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

func mustParse(t *testing.T, text string) *ir.Func {
	t.Helper()
	f, err := ir.Parse(text)
	if err == nil {
		err = ir.Verify(f)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return f
}

// smallFacts bounds the grid, and the parameters that are named n, by 1000.
func smallFacts(f *ir.Func) Facts {
	facts := NoFacts(f)
	facts.Size = [3]int64{1000, 1000, 1000}
	for i, p := range f.Params {
		if p.Name == "n" {
			facts.Params[i] = Interval{0, 1000}
		}
	}
	return facts
}

// TestPasses runs each "NAME" section of testdata/PASS.txtar through the pass
// and Sweep, and expects the "NAME.out" section.
func TestPasses(t *testing.T) {
	for name, pass := range map[string]Pass{
		"promote": Promote, "simplify": Simplify, "unroll": Simplify, "sweep": Sweep, "legalise": Legalise, "fuse": Fuse, "stores": SinkStores,
		"unchain": func(f *ir.Func) *ir.Func { return Promote(Sweep(Unchain(f))) },
		"tighten": func(f *ir.Func) *ir.Func { return Tighten(smallFacts(f))(f) },
		"narrow":  func(f *ir.Func) *ir.Func { return Narrow(f, smallFacts(f), func(*ir.Value) bool { return true }) },
	} {
		t.Run(name, func(t *testing.T) { testPass(t, filepath.Join("testdata", name+".txtar"), pass) })
	}
}

func testPass(t *testing.T, path string, pass Pass) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	sections := map[string]string{}
	for _, file := range archive.Files {
		sections[file.Name] = strings.TrimSpace(string(file.Data))
	}
	updated := &txtar.Archive{Comment: archive.Comment}
	for _, file := range archive.Files {
		if strings.HasSuffix(file.Name, ".out") {
			continue
		}
		f := pass(mustParse(t, string(file.Data)))
		if err := ir.Verify(f); err != nil {
			t.Fatalf("%s: %v\n%s", file.Name, err, f)
		}
		got, want := Sweep(f).String(), sections[file.Name+".out"]+"\n"
		if got != want && !*update {
			t.Errorf("%s: got\n%swant\n%srun with -update if that is right", file.Name, got, want)
		}
		updated.Files = append(updated.Files, file, txtar.File{Name: file.Name + ".out", Data: []byte(got + "\n")})
	}
	if *update {
		if err := os.WriteFile(path, txtar.Format(updated), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
