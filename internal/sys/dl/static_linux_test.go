//go:build !throng_static

package dl

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/throng/throng/internal/testing/throngtest"
)

func TestOpen(t *testing.T) {
	_, err := Open("libm.so.6")
	if errors.Is(err, ErrStatic) && os.Getenv("DL_TEST_STATIC") != "" {
		fmt.Println("refused")
	} else if err != nil {
		t.Error(err)
	}
}

func TestStaticProgramLoadsNoDriver(t *testing.T) {
	throngtest.NeedFull(t)
	throngtest.NeedCompiler(t)
	path := filepath.Join(t.TempDir(), "static")
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-o", path, "-ldflags=-linkmode external -extldflags -static")
	build.Env = append(os.Environ(), "CGO_ENABLED=1")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Setenv("DL_TEST_STATIC", "1")
	if out, err := exec.CommandContext(t.Context(), path, "-test.run=^TestOpen$").CombinedOutput(); err != nil || !strings.Contains(string(out), "refused") {
		t.Errorf("got error %v and %s, want a refusal", err, out)
	}
}
