package frontend

// Emitting a kernel without a device.

import (
	"fmt"

	"github.com/throng/throng/internal/compile/emit/cfamily"
	"github.com/throng/throng/internal/compile/emit/simd"
	"github.com/throng/throng/internal/compile/linker"
)

// A Target is a language that kernels can be emitted in.
type Target struct{ Name, Extension string }

// Targets lists what Kernel.Emit accepts.
var Targets = []Target{{"ir", ".ir"}, {"cpu", ".c"}}

func init() {
	for _, t := range cfamily.Typical {
		Targets = append(Targets, Target{t.Dialect.Name, t.Dialect.Extension})
	}
}

func emit(k *linker.Kernel, target string) (string, error) {
	switch target {
	case "ir":
		return k.Func.String(), nil
	case "cpu":
		return simd.Emit(k.Func, k.TypicalFacts(), simd.Native()).Source, nil
	}
	for _, t := range cfamily.Typical {
		if t.Dialect.Name == target {
			prepared, err := cfamily.Prepare(k.Func, k.TypicalFacts(), t)
			if err != nil {
				return "", err
			}
			return prepared.Emit(cfamily.Options{Axes: prepared.Axes}).Source, nil
		}
	}
	return "", fmt.Errorf("unknown target %q", target)
}
