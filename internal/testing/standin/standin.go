// Package standin builds the test-only libraries that take the place of a GPU's
// driver. They are C++, and share the headers in the directory include:
//
//   - library.h builds an emitted kernel for the processor, and loads it;
//   - group.h runs its grid;
//   - thread.h is what a dialect's built-in functions are written on.
//
// testdata/example.cc is the smallest use of all three.
package standin

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/throng/throng/internal/testing/throngtest"
)

// Build compiles a source file into a shared library. It and the kernels that it
// builds can include the shared headers, and files that lie beside it. Build skips
// the test where stand-ins cannot run.
func Build(t testing.TB, library, source string, flags ...string) {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("stand-ins run only on linux/amd64")
	}
	compiler, err := exec.LookPath("g++")
	if err != nil {
		throngtest.Missing(t, "stand-ins need g++: install it")
	}
	source, err = filepath.Abs(source)
	if err != nil {
		t.Fatal(err)
	}
	throngtest.DependOnModule(t)

	command := []string{compiler, "-iquote" + filepath.Join(throngtest.Root(t), "internal", "testing", "standin", "include"), "-iquote" + filepath.Dir(source)}
	var quoted []string
	for _, word := range command {
		quoted = append(quoted, strconv.Quote(word))
	}
	args := append(command[1:], "-DSTANDIN_COMMAND="+strings.Join(quoted, ","),
		"-std=c++17", "-Og", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-pthread", "-o", library, source)
	if out, err := exec.CommandContext(t.Context(), compiler, append(args, flags...)...).CombinedOutput(); err != nil {
		t.Fatalf("cannot build %s: %v\n%s", source, err, out)
	}
}
