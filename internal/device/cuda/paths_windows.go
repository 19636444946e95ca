// This file knows where NVIDIA's libraries lie on Windows. Every path is a full
// one, so that the loader searches nowhere else.

package cuda

import (
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"golang.org/x/sys/windows"
)

func driverPath() (string, error) {
	if bits.UintSize != 64 {
		return "", fmt.Errorf("there is no CUDA for windows/%s", runtime.GOARCH)
	}
	dir, err := windows.GetSystemDirectory()
	return filepath.Join(dir, "nvcuda.dll"), err
}

var libraryName = regexp.MustCompile(`(?i)^nvrtc64_\d+(_0)?\.dll$`)

func builtinsName(v version) string {
	return fmt.Sprintf("nvrtc-builtins64_%d%d.dll", v.major(), v.minor())
}

func loaderNames() []string { return nil }

func searchDirs() []string {
	const (
		toolkits = "NVIDIA GPU Computing Toolkit/CUDA/v*/bin"
		wheels   = "Lib/site-packages/nvidia/cu*/bin"
	)
	program, _ := os.Executable()
	return slices.Concat(
		matching(filepath.Dir(program), "."),
		under("CUDA_HOME", "bin/x64", "bin"),
		under("CUDA_PATH", "bin/x64", "bin"),
		under("CONDA_PREFIX", "Library/bin/x64", "Library/bin", "bin", wheels+"/x86_64", wheels),
		under("VIRTUAL_ENV", wheels+"/x86_64", wheels),
		under("ProgramFiles", toolkits+"/x64", toolkits),
	)
}
