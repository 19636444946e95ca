package cpu

import (
	"fmt"
	"log/slog"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/emit/simd"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/ir"
)

// From a linked kernel to code that is loaded.

// maxScratch bounds the memory that each worker needs.
const maxScratch = 64 << 20

func (d *device) Compile(kernel *ir.Func, facts analysis.Facts) (backend.Program, error) {
	start, target := d.trace.Now(), simd.Native()
	code := simd.Emit(kernel, facts, target)
	if code.Scratch > maxScratch {
		return nil, fmt.Errorf("%w: a group keeps %d bytes of local variables across barriers, and the limit on cpu is %d", driver.ErrUnsupported, code.Scratch, maxScratch)
	}
	backend.Dump(kernel, ".c", code.Source, d.log)
	entry, built, err := d.cc.load(code.Source, target, d.log)
	if err != nil {
		return nil, err
	}
	if built {
		d.compiles.Add(1)
	}
	if d.trace != nil {
		d.trace.Compiled(backend.Traced(kernel), start, !built, slog.Int("threads in a gang", code.Gang))
	}
	code.Source = ""
	return &program{Code: code, entry: entry, cached: lastCache() * 3 / 4}, nil
}
