package gpu

// A kernel is built when it is first launched, without the checks that the
// launch cannot fail. Later launches share a build if they prove as much.

import (
	"fmt"
	"slices"
	"sync"

	"github.com/throng/throng/internal/backend"
	"github.com/throng/throng/internal/driver"
	"github.com/throng/throng/internal/emit/cfamily"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/linker"
	"github.com/throng/throng/internal/opt"
)

type program struct {
	*cfamily.Kernel
	device  *device
	f       *ir.Func
	group   [3]int // zero if the kernel leaves it open
	byBlock bool   // roots in one block must be one argument: they are too many, or overlap

	mu     sync.Mutex
	proofs []proof // the latest, newest first
	builds []*build
}

// A proof is what holds for launches of one size, with certain parameters.
type proof struct {
	size   [3]int
	params []int64 // those that matter
	proved []bool
}

type build struct {
	cfamily.Options
	*cfamily.Code
	Kernel
	threads int // the most that a group can have
}

const (
	maxProofs = 8
	// exactBuilds is how many builds fit just what a launch asks. Each later one also serves all before it.
	exactBuilds = 2
)

func (d *device) Compile(f *ir.Func, facts opt.Facts) (backend.Program, error) {
	k, err := cfamily.Prepare(f, facts, d.Target)
	if err != nil {
		return nil, d.named(err)
	}
	p := &program{Kernel: k, device: d, f: f}
	for axis, n := range facts.Group {
		if p.group[axis] = int(n); p.group[axis] > d.MaxGroup[axis] {
			return nil, fmt.Errorf("%w: a group has %d threads along %c, and the limit on %s is %d", driver.ErrUnsupported, n, "xyz"[axis], d.ID, d.MaxGroup[axis])
		}
	}
	globals := slices.DeleteFunc(slices.Clone(f.Roots), func(r *ir.Root) bool { return r.Space != ir.Global })
	overlap := slices.ContainsFunc(globals, func(r *ir.Root) bool { return r.Written && !r.Alone })
	p.byBlock = len(globals) > d.MaxBlocks() || overlap && d.Target.Dialect.Exclusive
	if k.Emulated != nil {
		line := linker.Position(k.Emulated)
		if _, warned := d.warned.LoadOrStore(line, true); !warned {
			d.log.Warn("throng: the device has no float64, so it is emulated: exactly, but slowly; float32 is much faster", "at", line, "device", d.ID)
		}
	}
	return p, nil
}

func (p *program) Run(l *backend.Launch) (*backend.Failure, error) {
	b := p.device.NewBatch()
	started := b.Start(p, l)
	_, failure, err := b.Wait()
	if started != nil {
		return nil, started
	}
	return failure, err
}

// buildFor returns a build that can run a launch, given what it needs of grids and queues.
func (p *program) buildFor(l *backend.Launch, o cfamily.Options) (*build, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	o.Proved, o.Axes = p.prove(l), p.Axes
	for axis, n := range l.Size {
		if n > 1 {
			o.Axes = max(o.Axes, axis+1)
		}
	}
	if p.byBlock {
		o.Slots = slots(l, p.f)
	}
	var best *build
	for _, b := range p.builds {
		if serves(b.Options, o) && (best == nil || serves(best.Options, b.Options)) {
			best = b
		}
	}
	// A launch that was about to fail must not slow down all that follow it.
	if best != nil && (len(p.builds) >= exactBuilds || slices.Equal(best.Proved, o.Proved)) {
		return best, nil
	}
	if len(p.builds) >= exactBuilds {
		o = widened(o, p.builds[len(p.builds)-1].Options, len(p.builds) > 2*exactBuilds)
	}
	b, err := p.build(o)
	if err == nil {
		p.builds = append(p.builds, b)
	}
	return b, err
}

func (p *program) prove(l *backend.Launch) []bool {
	if len(p.Checks) == 0 {
		return nil
	}
search:
	for _, known := range p.proofs {
		for i, param := range p.Params {
			if known.params[i] != l.Params[param] {
				continue search
			}
		}
		if known.size == l.Size {
			return known.proved
		}
	}
	fresh := proof{size: l.Size, proved: p.Prove(l.Params, l.Size)}
	for _, param := range p.Params {
		fresh.params = append(fresh.params, l.Params[param])
	}
	p.proofs = slices.Insert(p.proofs[:min(len(p.proofs), maxProofs-1)], 0, fresh)
	return fresh.proved
}

// slots returns cfamily.Options.Slots.
func slots(l *backend.Launch, f *ir.Func) []int {
	list, first := make([]int, len(f.Roots)), map[driver.Block]int{}
	for i, root := range f.Roots {
		block := l.Buffers[i].Address.Block
		if _, seen := first[block]; !seen && root.Space == ir.Global {
			first[block] = i
		}
		list[i] = first[block]
	}
	return list
}

// serves reports whether what is built with one set of options can run a launch that asks for another.
func serves(built, asked cfamily.Options) bool {
	for i, omitted := range built.Proved {
		if omitted && !asked.Proved[i] {
			return false
		}
	}
	return built.Axes >= asked.Axes && (built.Split || !asked.Split) && (built.Follows || !asked.Follows) && slices.Equal(built.Slots, asked.Slots)
}

// widened returns options that serve another's launches too.
func widened(o, other cfamily.Options, keepAllChecks bool) cfamily.Options {
	o.Proved = slices.Clone(o.Proved)
	for i := range o.Proved {
		o.Proved[i] = o.Proved[i] && other.Proved[i] && !keepAllChecks
	}
	o.Axes, o.Split, o.Follows = max(o.Axes, other.Axes), o.Split || other.Split, o.Follows || other.Follows
	return o
}

func (p *program) build(o cfamily.Options) (*build, error) {
	d, b := p.device, &build{Options: o, Code: p.Emit(o)}
	threads := p.group[0] * p.group[1] * p.group[2]
	if err := driver.CheckShared(b.SharedBytes, d.Info); err != nil {
		return nil, err
	}
	if private := b.PrivateBytes * int64(max(threads, 1)); private > d.GroupPrivate {
		return nil, fmt.Errorf("%w: a group's threads have %d bytes of local variables, and the limit on %s is %d", driver.ErrUnsupported, private, d.ID, d.GroupPrivate)
	}
	var err error
	if b.Kernel, err = d.kernel(p.f, b.Source); err != nil {
		return nil, fmt.Errorf("throng: compiling %s: %w", linker.PlainName(p.f.Name), err)
	}
	b.Source = ""
	d.mu.Lock()
	b.threads = int(min(int64(b.MaxGroupSize()), d.GroupPrivate/max(b.PrivateBytes, 1)))
	d.mu.Unlock()
	if threads > b.threads {
		return nil, fmt.Errorf("%w: a group has %d threads, and the limit for this kernel on %s is %d", driver.ErrUnsupported, threads, d.ID, b.threads)
	}
	return b, nil
}
