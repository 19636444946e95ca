//go:build !throng_static

package all

// The back ends that load a driver.

import (
	"github.com/throng/throng/internal/device/cuda"
	"github.com/throng/throng/internal/device/metal"
	"github.com/throng/throng/internal/device/opencl"
)

// gpuBackends are in order of preference for one card.
var gpuBackends = []gpuBackend{{"cuda", cuda.Devices}, {"metal", metal.Devices}, {"opencl", opencl.Devices}}
