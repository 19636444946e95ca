// Package irtest helps to test passes and analyses: with text in and text out, and on random programs.
package irtest

import (
	"flag"
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/throng/throng/internal/ir"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// Parse returns a function that is well formed.
func Parse(t testing.TB, text string) *ir.Func {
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

// Golden gives each function in a txtar file to show, with the NAME of its section,
// and expects the text of the section "NAME.out". The flag -update writes those.
func Golden(t *testing.T, path string, show func(name string, f *ir.Func) string) {
	t.Helper()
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
		got, want := show(file.Name, Parse(t, string(file.Data))), sections[file.Name+".out"]+"\n"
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
