package cpu

// From a linked kernel to code that is loaded.

import (
	"fmt"
	"log/slog"
	"time"
	"unsafe"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector"
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/sys/profile"
)

// maxScratch bounds the memory that each worker needs.
const maxScratch = 64 << 20

// briefOperations take a few microseconds, for which the runtime need not be told of a call.
const briefOperations = 20_000

// Substitute, if set, compiles in the device's place. The fuzzer sets it, to interpret what each pass has made.
var Substitute func(kernel *ir.Func, facts analysis.Facts) backend.Program

func (d *device) Compile(kernel *ir.Func, facts analysis.Facts) (backend.Program, error) {
	if Substitute != nil {
		return Substitute(kernel, facts), nil
	}
	first, err := d.compile(kernel, facts, nil)
	if err != nil {
		return nil, err
	}
	if !first.cached {
		d.compiles.Add(1)
	}
	first.tuner = d.newTuner(first, kernel, facts)
	return first.program, nil
}

// A build is a program, and what has led to it.
type build struct {
	*program
	overrulings, alternatives []opt.Overruling
	took                      time.Duration
	cached, reorders          bool
}

func (d *device) compile(kernel *ir.Func, facts analysis.Facts, overrulings []opt.Overruling) (*build, error) {
	start, traced := time.Now(), d.trace.Now()
	pipeline, dump, err := backend.NewPipeline(kernel, facts, d.log)
	if err != nil {
		return nil, err
	}
	defer dump()
	for _, o := range overrulings {
		pipeline.Overrule(o)
	}
	m := vector.Compile(kernel, target.Native(), pipeline)
	if m.Scratch > maxScratch {
		return nil, fmt.Errorf("%w: a group keeps %d bytes of local variables across barriers, and the limit on cpu is %d", driver.ErrUnsupported, m.Scratch, maxScratch)
	}
	code, cached, err := d.route.load(kernel, m, d.log)
	if err != nil {
		return nil, err
	}
	for _, f := range m.Funcs {
		f.Recycle()
	}
	if d.trace != nil {
		d.trace.Compiled(backend.Traced(kernel), traced, cached, slog.Int("threads in a gang", m.Gang))
	}
	return &build{newProgram(m.Needs, d.entry(kernel, m.Needs, code)), overrulings, m.Alternatives, time.Since(start), cached, m.Reorders}, nil
}

func (d *device) entry(kernel *ir.Func, m vector.Needs, code callable) Entry {
	label := profile.NewLabel("kernel", backend.Traced(kernel).String())
	var briefUpTo int64               // threads, or groups if the code runs those
	if m.Cost > 0 && d.trace == nil { // whoever is debugging wants a traceback of a fault
		briefUpTo = briefOperations / int64(m.Cost) / m.GroupSize
	}
	return func(w *abi.Worker, l *backend.Launch) {
		outer := label.Add()
		if blockOf(l).Total <= briefUpTo {
			code.CallBriefly(unsafe.Pointer(w))
		} else {
			code.Call(unsafe.Pointer(w))
		}
		profile.Restore(outer)
	}
}
