package linker

import (
	"testing"

	"github.com/throng/throng/internal/ir"
)

func TestInsideNamesThePackage(t *testing.T) {
	for _, c := range []struct{ function, file, want string }{
		{"strconv.Itoa", "/go/src/strconv/a.go", "inside strconv.Itoa, at strconv/a.go:7"},
		{"math/rand/v2.(*Rand).IntN", "/go/src/math/rand/v2/a.go", "inside rand.(*Rand).IntN, at math/rand/v2/a.go:7"},
		{"example.com/yaml.v3.parse.func1", "/mod/example.com/yaml.v3@v3.0.1/a.go", "inside yaml.v3.parse.func1, at example.com/yaml.v3/a.go:7"},
		{"example.com/m.Map[...]", "/elsewhere/a.go", "inside m.Map, at example.com/m/a.go:7"},
	} {
		if got := inside(c.function, &ir.Pos{File: c.file, Line: 7, Func: &ir.Origin{Name: c.function}}); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
