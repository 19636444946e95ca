package frontend

// Emitting a kernel without a device.

import (
	"fmt"

	"github.com/throng/throng/internal/compile/emit/cfamily"
	"github.com/throng/throng/internal/compile/emit/simd"
	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/simt"
)

// A Target is a language that kernels can be emitted in.
type Target struct{ Name, Extension string }

// Targets lists what Kernel.Emit accepts.
var Targets = []Target{{"ir", ".ir"}, {"cpu", ".c"}}

func init() {
	for _, d := range cfamily.Dialects {
		Targets = append(Targets, Target{d.Name, d.Extension()})
	}
}

func emit(k *linker.Kernel, target string) (string, error) {
	switch target {
	case "ir":
		return k.Func.String(), nil
	case "cpu":
		return simd.Emit(k.Func, k.TypicalFacts(), simd.Native()).Source, nil
	}
	for _, d := range cfamily.Dialects {
		if d.Name == target {
			prepared, err := simt.Prepare(opt.NewPipeline(k.TypicalFacts(), opt.Settings{}), k.Func, d.Target)
			if err != nil {
				return "", err
			}
			return d.Emit(prepared.Lower(simt.Options{Axes: prepared.Axes})), nil
		}
	}
	return "", fmt.Errorf("unknown target %q", target)
}
