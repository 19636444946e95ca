//go:build throng && linux

package throng_test

// Surroundings in which a driver would kill the process.

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/throngtest"
)

// PoCL aborts if it finds no linker.
func TestNoLinker(t *testing.T) {
	throngtest.WithOpenCL(t, func() {
		poclCache := t.TempDir()
		t.Setenv("POCL_CACHE_DIR", poclCache)
		t.Setenv("THRONG_CACHE", filepath.Join(t.TempDir(), "cache"))
		_, err := throng.Open("gpu:pocl")
		throng.HasAccelerator()
		if built, _ := filepath.Glob(filepath.Join(poclCache, "*", "*")); len(built) > 0 || !errors.Is(err, throng.ErrNoDevice) {
			t.Errorf("asking for a GPU gave %v, and built %v", err, built)
		}
		path := os.Getenv("PATH")
		t.Setenv("PATH", t.TempDir())
		throng.Devices()
		if _, err := throng.Open("opencl:pocl"); err == nil || !strings.Contains(err.Error(), "install binutils") {
			t.Errorf("got %v, want a linker to be missed", err)
		}
		t.Setenv("PATH", path)
		open(t, "opencl:pocl")
	}, throngtest.PoCL)
}
