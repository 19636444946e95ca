package soften

// The compiled form of package soft64.

import (
	"embed"
	"fmt"

	"github.com/throng/throng/internal/ir"
)

//go:generate go test -run TestLibraryIsCurrent -update
//go:embed library/*.ir
var libraryFiles embed.FS

func libraryPath(name string) string { return "library/" + name + ".ir" }

// load returns a new copy of one of the library's functions.
func load(name string) *ir.Func {
	text, err := libraryFiles.ReadFile(libraryPath(name))
	if err != nil {
		panic(err)
	}
	f, err := ir.Parse(string(text))
	if err != nil {
		panic(fmt.Sprintf("function %s: %v", name, err))
	}
	return f
}
