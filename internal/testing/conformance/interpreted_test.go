package conformance

import (
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/device/cpu"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/testing/throngtest"
	"github.com/throng/throng/internal/testing/vectortest"
)

// The interpreter runs the plans of vector units that this machine lacks, and no stray access gets past it.
func TestStrategiesInterpreted(t *testing.T) {
	throngtest.NeedFull(t)
	if throngtest.Rerun(t); !throngtest.Compiled {
		return
	}
	throngtest.NeedCPU(t)
	defer func() { cpu.Substitute = nil }()
	for name, settings := range map[string]opt.Settings{"loops": {Forced: []opt.Option{"loop-lanes"}}, "threads": {Off: []opt.Option{"loop-lanes", "stay-scalar"}}} {
		for _, isa := range []target.ISA{target.NEON, target.AVX2, target.AVX512} {
			cpu.Substitute = func(kernel *ir.Func, facts analysis.Facts) backend.Program {
				return vectortest.Interpret(vector.Compile(kernel, target.Of(isa), opt.NewPipeline(facts, settings)))
			}
			dev, err := throng.Open("cpu")
			if err != nil {
				t.Fatal(err)
			}
			for _, c := range append(walkCases(), nestCases()...) {
				if err := c.Run(dev); err != nil {
					t.Errorf("%s on %s, with %s as lanes: %v", c.Name, isa, name, err)
				}
			}
			if err := dev.Close(); err != nil {
				t.Error(err)
			}
		}
	}
}
