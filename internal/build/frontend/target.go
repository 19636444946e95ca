package frontend

// Emitting a kernel without a device.

import (
	"fmt"

	"github.com/throng/throng/internal/compile/emit/c"
	"github.com/throng/throng/internal/compile/emit/cfamily"
	"github.com/throng/throng/internal/compile/emit/native"
	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/simt"
	"github.com/throng/throng/internal/compile/vector"
	"github.com/throng/throng/internal/compile/vector/target"
)

// A Target is a language that kernels can be emitted in.
type Target struct{ Name, Extension string }

// Targets lists what Kernel.Emit accepts.
var Targets = []Target{{"ir", ".ir"}, {"cpu", ".c"}, {"asm", ".s"}}

func init() {
	for _, d := range cfamily.Dialects {
		Targets = append(Targets, Target{d.Name, d.Extension()})
	}
}

func emit(k *linker.Kernel, language string) (string, error) {
	switch language {
	case "ir":
		return k.Func.String(), nil
	case "cpu", "asm":
		m := vector.Compile(k.Func, target.Native(), opt.NewPipeline(k.TypicalFacts(), opt.Settings{}))
		if language == "cpu" {
			return c.Print(m.Name, m.Funcs, m.Target.ISA), nil
		} else if !native.Supports(m.Target.ISA) {
			return "", fmt.Errorf("throng makes no machine code for %s; use -target cpu", m.Target.ISA)
		}
		return native.Assemble(m.Funcs, m.Target.ISA, true).Listing, nil
	}
	for _, d := range cfamily.Dialects {
		if d.Name == language {
			prepared, err := simt.Prepare(opt.NewPipeline(k.TypicalFacts(), opt.Settings{}), k.Func, d.Target)
			if err != nil {
				return "", err
			}
			return d.Emit(prepared.Lower(simt.Options{Axes: prepared.Axes})), nil
		}
	}
	return "", fmt.Errorf("unknown target %q", language)
}
