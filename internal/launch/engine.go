// Package launch is the runtime that all compiled devices share. It links a
// launch's body, keeps the variants of each kernel, binds their data, and reads
// what they print and how they fail.
package launch

import (
	"fmt"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/throng/throng/internal/backend"
	"github.com/throng/throng/internal/driver"
	"github.com/throng/throng/internal/linker"
	"github.com/throng/throng/internal/memory"
	"github.com/throng/throng/internal/trace"
)

// A Body is the func or interface that a launch runs.
type Body struct {
	words   [2]unsafe.Pointer
	indices int
}

// Func returns the body of a For whose func takes that many indices.
func Func[F any](f F, indices int) Body {
	return Body{[2]unsafe.Pointer{*(*unsafe.Pointer)(unsafe.Pointer(&f))}, indices}
}

// Kernel returns the body of a Launch.
func Kernel(k any) Body { return Body{words: *(*[2]unsafe.Pointer)(unsafe.Pointer(&k))} }

// An Engine runs launches on one device.
type Engine struct {
	backend.Device
	space       *memory.Space
	accelerator backend.Accelerator // the device again, if it has memory of its own
	info        driver.Info
	log         *slog.Logger
	trace       *trace.Recorder // the space's

	output   io.Writer
	printing sync.Mutex

	families atomic.Pointer[map[bodyKey]*family] // never changed in place
}

// NewEngine returns an Engine that prints to output, or to os.Stdout if that is nil.
func NewEngine(d backend.Device, space *memory.Space, info driver.Info, output io.Writer, log *slog.Logger) *Engine {
	e := &Engine{Device: d, space: space, info: info, output: output, log: log, trace: space.Trace}
	e.families.Store(&map[bodyKey]*family{})
	e.accelerator, _ = d.(backend.Accelerator)
	return e
}

// Launch runs a non-empty grid. A thread's failure is a *driver.Panic.
func (e *Engine) Launch(shape driver.Shape, body Body) error {
	b, err := e.enqueue(shape, body, 0)
	if err != nil {
		return err
	}
	b.claim.Wait()
	return b.Run()
}

// enqueue binds a launch to a kernel, and claims its data.
func (e *Engine) enqueue(shape driver.Shape, body Body, queue uint64) (*binding, error) {
	b := bindings.Get().(*binding)
	b.engine, b.body, b.Shape, b.claim.Queue = e, body.words, shape, queue
	fam := e.familyOf(body)
	for {
		b.table = e.space.Table()
		err := b.choosePlan(fam, body.indices)
		if err == nil {
			err = b.claimData()
		}
		queued := false
		if err == nil {
			queued, err = e.space.Enqueue(&b.claim, b.table)
		}
		if err != nil {
			b.Drop()
			return nil, err
		} else if queued {
			return b, nil
		}
	}
}

// load reads what the launch captures, and finds the program for that.
func (b *binding) load() error {
	if b.engine.info.Strict {
		if err := b.checkPushed(); err != nil {
			return err
		}
	}
	if err := b.read(); err != nil {
		return err
	}
	b.loaded = true
	return b.chooseBuild()
}

func (b *binding) kernelError(format string, args ...any) error {
	return fmt.Errorf("the kernel at %s %w", linker.Position(b.plan.Origin.Pos), fmt.Errorf(format, args...))
}
