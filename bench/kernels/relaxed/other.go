//go:build !(goexperiment.simd && amd64) || go1.27

// This file stands in for archsimd.go.

package relaxed

import (
	"errors"

	"github.com/throng/throng/bench/kernels"
)

// Missing says why there are no versions by hand, or is nil.
func Missing() error {
	return errors.New("it needs Go 1.26 on amd64, and a build with GOEXPERIMENT=simd")
}

func floatsByHand(_, _, _ []float32) []kernels.Version         { return nil }
func blocksByHand(_ []float32, _, _ []block) []kernels.Version { return nil }
