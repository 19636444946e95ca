//go:build throng_static

package all

// Loading a driver needs the C library, so a static build only says why it has none.

import (
	"errors"

	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/device/gpu"
)

var gpuBackends = []gpuBackend{leftOut("cuda"), leftOut("metal"), leftOut("opencl")}

var errStatic = errors.New("this program was built with -tags throng_static, which leaves the GPUs out")

func leftOut(name string) gpuBackend {
	return gpuBackend{name, func() []gpu.Candidate {
		return []gpu.Candidate{{Info: driver.Info{ID: name, Backend: name, Unusable: errStatic}}}
	}}
}
