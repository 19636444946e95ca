//go:build !windows

// This file knows where NVIDIA's libraries lie on Linux.

package cuda

import (
	"fmt"
	"math/bits"
	"regexp"
	"runtime"
	"slices"
)

func driverPath() (string, error) {
	if runtime.GOOS != "linux" || bits.UintSize != 64 {
		return "", fmt.Errorf("there is no CUDA for %s/%s", runtime.GOOS, runtime.GOARCH)
	}
	return "libcuda.so.1", nil // without the 1, it may be the toolkit's stub
}

var libraryName = regexp.MustCompile(`^libnvrtc\.so\.\d+(\.\d+)?$`)

func builtinsName(v version) string { return "libnvrtc-builtins.so." + v.String() }

func loaderNames() []string { return []string{"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"} }

func searchDirs() []string {
	const wheels = "lib/python3*/site-packages/nvidia/cu*/lib"
	return slices.Concat(
		under("CUDA_HOME", "lib64", "lib"),
		under("CUDA_PATH", "lib64", "lib"),
		under("CONDA_PREFIX", "lib", wheels),
		under("VIRTUAL_ENV", wheels),
		matching("/", "usr/local/cuda*/lib64", "opt/cuda/lib64"),
	)
}
