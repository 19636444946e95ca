// Package launch is the runtime that all compiled devices share. It links a
// launch's body, keeps the variants of each kernel, binds their data, and reads
// what they print and how they fail.
package launch

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/throng/throng/internal/backend"
	"github.com/throng/throng/internal/bound"
	"github.com/throng/throng/internal/driver"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/linker"
	"github.com/throng/throng/internal/opt"
)

var program = sync.OnceValues(func() (*ir.Program, error) {
	p := new(ir.Program)
	return p, json.Unmarshal([]byte(bound.Program), p)
})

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
	info driver.Info
	log  *slog.Logger

	output   io.Writer
	printing sync.Mutex

	families sync.Map // of *family, by bodyKey
}

// NewEngine returns an Engine that prints to output, or to os.Stdout if that is nil.
func NewEngine(d backend.Device, info driver.Info, output io.Writer, log *slog.Logger) *Engine {
	return &Engine{Device: d, info: info, output: output, log: log}
}

// bodyKey is the site of a func, or the type of a Kernel.
type bodyKey struct {
	site, indices int
	typeWord      unsafe.Pointer
}

// A family is the variants that have been made of one body.
type family struct {
	making   sync.Mutex
	variants atomic.Pointer[[]*variant] // newest first; never changed in place
}

// A variant is a kernel linked for certain funcs and types, and compiled for certain facts.
type variant struct {
	*plan
	facts    opt.Facts
	widened  int
	program  backend.Program
	channels [2]bool
}

const (
	// maxVariants bounds a family. A dropped variant is found again in the kernel cache.
	maxVariants = 256
	// maxWidenings is how often facts grow before a kernel is compiled without any.
	maxWidenings = 4
)

func (e *Engine) familyOf(body Body) *family {
	key := bodyKey{indices: body.indices}
	if body.indices == 0 {
		key.typeWord = body.words[0]
	} else if f := bound.At(body.words[0]); f != nil {
		key.site = f.Site
	}
	f, ok := e.families.Load(key)
	if !ok {
		fresh := &family{}
		fresh.variants.Store(new([]*variant))
		f, _ = e.families.LoadOrStore(key, fresh)
	}
	return f.(*family)
}

// Launch runs a non-empty grid. A thread's failure is a *driver.Panic.
func (e *Engine) Launch(shape driver.Shape, body Body) error {
	b := bindings.Get().(*binding)
	defer b.release()
	b.body, b.Shape = body.words, shape

	fam := e.familyOf(body)
	v := b.find(*fam.variants.Load())
	if v == nil || !b.keepsTo(v.facts) {
		var err error
		if v, err = e.extend(fam, b, body); err != nil {
			return err
		}
	}
	if n := b.staleCopy(); n != nil {
		return fmt.Errorf("%w: the kernel at %s writes into %s through a slice, and also picks among its pointers; keep what it writes in a slice of its own",
			driver.ErrUnsupported, linker.Position(v.Origin.Pos), n.Name)
	}
	var start time.Time
	debug := e.log.Enabled(context.Background(), slog.LevelDebug)
	if debug {
		start = time.Now()
	}
	b.openChannels(v.channels)
	failure, err := v.program.Run(&b.Launch)
	if debug {
		e.log.Debug("throng: ran a kernel", "kernel", v.Func.Name, "grid", shape.Size, "time", time.Since(start))
	}
	if err != nil {
		return err
	}
	if v.channels[ir.Prints] {
		err = e.print(b)
	}
	if failure != nil {
		return b.describe(failure)
	}
	return err
}

// extend adds a variant for a launch, and leaves b bound to it.
func (e *Engine) extend(fam *family, b *binding, body Body) (*variant, error) {
	fam.making.Lock()
	defer fam.making.Unlock()
	variants := *fam.variants.Load()
	old := b.find(variants)
	if old != nil && b.keepsTo(old.facts) {
		return old, nil
	}
	v := &variant{}
	if old != nil {
		v.plan, v.facts, v.widened = old.plan, old.facts, old.widened+1
	} else {
		var err error
		if v.plan, err = link(b, body.indices); err != nil {
			return nil, err
		}
		if v.NeedsGroups && b.Group[0] == 0 {
			return nil, driver.ErrNeedsGroups
		}
		if err := driver.CheckShared(v.SharedBytes, e.info); err != nil {
			return nil, err
		}
		v.facts = v.TypicalFacts()
	}
	v.facts = b.widen(v.facts)
	if v.widened > maxWidenings {
		v.facts = opt.NoFacts(v.Func)
	}
	v.facts.Group = b.groupFor(v.plan)
	var err error
	if v.program, err = e.Compile(v.Func, v.facts); err != nil {
		return nil, fmt.Errorf("throng: compiling the kernel at %s: %w", linker.Position(v.Origin.Pos), err)
	}
	for in := range ir.All(v.Func.Body) {
		if in.Op == ir.Record {
			v.channels[in.Args[0].Bits] = true
		}
	}
	variants = slices.DeleteFunc(slices.Clone(variants), func(other *variant) bool { return other == old })
	fam.variants.Store(new(append([]*variant{v}, variants[:min(len(variants), maxVariants-1)]...)))
	return v, nil
}

// link links the launch in b, for as much aliasing as it turns out to have.
func link(b *binding, indices int) (*plan, error) {
	p, err := program()
	if err != nil {
		return nil, fmt.Errorf("throng: the program's kernels are damaged: %w", err)
	}
	for aliasing := linker.Disjoint; ; {
		h := &host{program: p, body: &b.body, vars: map[string]unsafe.Pointer{}}
		kernel, err := linker.Link(linker.Request{Program: p, Host: h, Indices: indices, Aliasing: aliasing})
		if err != nil {
			return nil, err
		}
		linked := newPlan(kernel, h, aliasing)
		if !b.bind(linked) {
			return nil, fmt.Errorf("throng: what the kernel at %s captures changed during its launch", linker.Position(kernel.Origin.Pos))
		}
		aliasing = b.aliasing()
		if aliasing <= linked.aliasing {
			return linked, nil
		}
	}
}

// find returns the variant that fits the launch, and leaves b bound to it.
func (b *binding) find(variants []*variant) *variant {
	for _, v := range variants {
		if v.facts.Group == b.groupFor(v.plan) && b.bind(v.plan) && b.aliasing() == v.aliasing {
			return v
		}
	}
	return nil
}

// groupFor returns the size of the launch's groups, if that matters to a kernel.
func (b *binding) groupFor(p *plan) [3]int64 {
	if !p.UsesGroups {
		return [3]int64{}
	}
	return [3]int64{int64(b.Group[0]), int64(b.Group[1]), int64(b.Group[2])}
}

func (b *binding) keepsTo(facts opt.Facts) bool {
	for i, bounds := range facts.Params {
		if !bounds.Has(b.Params[i]) && b.plan.Params[i].Type.IsInt() {
			return false
		}
	}
	return int64(b.Size[0]) <= facts.Size[0] && int64(b.Size[1]) <= facts.Size[1] && int64(b.Size[2]) <= facts.Size[2]
}

// widen returns facts that hold for this launch too.
func (b *binding) widen(facts opt.Facts) opt.Facts {
	facts.Params = slices.Clone(facts.Params)
	for i, x := range b.Params {
		if !facts.Params[i].Has(x) && b.plan.Params[i].Type.IsInt() {
			facts.Params[i] = facts.Params[i].Union(opt.Interval{Lo: x, Hi: x}.Widen())
		}
	}
	for i, n := range b.Size {
		facts.Size[i] = max(facts.Size[i], opt.Interval{Hi: int64(n)}.Widen().Hi)
	}
	return facts
}
