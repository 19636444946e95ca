package opt

// Barriers cut a kernel into phases. A phase is the code from the start, or from
// one barrier, up to whichever is reached next. It is a kernel like any other,
// and is run for all of a group's threads before the next (Stratton et al.,
// "MCUDA", 2008).
//
// A value that outlives a phase is computed again if that is plain arithmetic.
// Otherwise it is saved: once if it is the same for the group, else for each thread.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// A phaser cuts up one kernel.
type phaser struct {
	f      *analysis.Func
	group  [3]int64
	shapes *analysis.Uniformity // across a group
	ranges *analysis.Ranges

	roots []*ir.Root
	// The group's own values are written to next, and copied to state between
	// phases. The first is the number of the phase to run, or 0 when done.
	state, next *ir.Root
	places      map[*ir.Value]saved
	copies      map[*ir.Root]*ir.Root // of private roots, for all threads
	barriers    []*barrier
	numbers     map[*ir.Instr]int // of those
	chains      map[*ir.Value]int // for a value that is cheap to compute again, how deep that goes
	live        []*ir.Value       // while barriers are being found, all that may be needed at the next
	saving      map[*ir.Root]bool // the roots of places
}

// A saved is where a value is kept: a root of its own, or else an offset in the state.
type saved struct {
	root   *ir.Root
	offset int64
}

type barrier struct {
	path []step      // from the function's body down to it
	kept []*ir.Value // in the order of their definitions
}

// A step is an instruction of a region.
type step struct {
	region []*ir.Instr
	index  int
}

// SplitPhases returns the phases, whose first two extra roots are the state and the next state.
func SplitPhases(f *analysis.Func) []*ir.Func {
	p := &phaser{
		f: f, group: f.Facts.Group, shapes: analysis.FindGroupUniformity(f.Func), ranges: f.Ranges(), roots: slices.Clone(f.Roots),
		places: map[*ir.Value]saved{}, copies: map[*ir.Root]*ir.Root{},
		numbers: map[*ir.Instr]int{}, chains: map[*ir.Value]int{}, saving: map[*ir.Root]bool{},
	}
	p.state, p.next = p.addRoot("state", 8), p.addRoot("next", 8)
	p.state.Written, p.state.Stable = false, true
	p.findBarriers(f.Body, nil)
	for _, root := range f.Roots {
		if root.Space == ir.Private && len(p.barriers) > 0 {
			p.copies[root] = p.addRoot(root.Name, root.Size*p.threads())
		}
	}
	p.reserveAll()
	phases := []*ir.Func{p.phase(nil)}
	for _, b := range p.barriers {
		phases = append(phases, p.phase(b))
	}
	return phases
}

func (p *phaser) threads() int64 { return p.group[0] * p.group[1] * p.group[2] }

func (p *phaser) addRoot(name string, size int64) *ir.Root {
	p.roots = append(p.roots, &ir.Root{Name: name, Space: ir.Shared, Size: size, Written: true})
	return p.roots[len(p.roots)-1]
}

// findBarriers also finds the values that are in scope at each, and used after it.
func (p *phaser) findBarriers(region []*ir.Instr, path []step) {
	for i, in := range region {
		switch in.Op {
		case ir.Barrier:
			p.live = slices.DeleteFunc(p.live, func(v *ir.Value) bool { return !p.f.Liveness().UsedAfter(v, in) })
			p.numbers[in] = len(p.barriers)
			p.barriers = append(p.barriers, &barrier{slices.Concat(path, []step{{region, i}}), p.withOperands(p.live)})
		case ir.Loop:
			p.live = append(p.live, in.Results...)
			p.findBarriers(in.Body, append(path, step{region, i}))
			continue
		case ir.Block, ir.If:
			p.findBarriers(in.Body, append(path, step{region, i}))
		}
		if p.live = append(p.live, in.Results...); len(in.Results) == 1 && in.Speculable() {
			p.noteIfCheap(in)
		}
	}
}

// maxRecomputed is the longest chain of arithmetic that each phase may repeat.
const maxRecomputed = 64

func (p *phaser) noteIfCheap(in *ir.Instr) {
	chain := 1
	for _, a := range in.Args {
		if !p.isCheap(a) && !p.shapes.Of(a).Uniform() {
			return
		}
		chain = max(chain, p.chains[a]+1)
	}
	if chain <= maxRecomputed {
		p.chains[in.Result()] = chain
	}
}

func (p *phaser) isCheap(v *ir.Value) bool { return p.chains[v] > 0 }

// withOperands returns values, and those that the cheap ones are computed from, in the order of their definitions.
func (p *phaser) withOperands(values []*ir.Value) (all []*ir.Value) {
	seen := map[*ir.Value]bool{}
	var add func(values []*ir.Value)
	add = func(values []*ir.Value) {
		for _, v := range values {
			if v.Def != nil && !seen[v] {
				if seen[v], all = true, append(all, v); p.isCheap(v) {
					add(v.Def.Args)
				}
			}
		}
	}
	add(values)
	slices.SortFunc(all, ir.CompareAge)
	return all
}

// reserveAll finds a place for each value that is saved. A loop's parameter takes
// that of its next value if it can, which spares a copy.
func (p *phaser) reserveAll() {
	for _, b := range p.barriers {
		for _, v := range b.kept {
			if !p.isCheap(v) {
				p.reserve(v)
			}
		}
	}
	shared := map[*ir.Value]bool{}
	for in := range ir.All(p.f.Body) {
		if in.Op != ir.Continue {
			continue
		}
		for i, next := range in.Args {
			v := in.Target.Results[i]
			clash := func(b *barrier) bool { return slices.Contains(b.kept, v) && slices.Contains(b.kept, next) }
			if p.places[v].root != nil && p.places[next].root != nil && !shared[v] && !shared[next] && !slices.ContainsFunc(p.barriers, clash) {
				p.places[v], shared[v], shared[next] = p.places[next], true, true
			}
		}
	}
}

func (p *phaser) reserve(v *ir.Value) {
	switch _, reserved := p.places[v]; {
	case reserved:
	case p.shapes.Of(v).Uniform():
		p.places[v] = saved{offset: p.state.Size}
		p.state.Size += 8
		p.next.Size += 8
	default:
		p.places[v] = saved{root: p.addRoot(v.Name, v.Type.Size()*p.threads())}
		p.saving[p.places[v].root] = true
	}
}

func (p *phaser) local(r *ir.Rewriter, axis int64) *ir.Value {
	if p.group[axis] == 1 {
		return r.Int(0)
	}
	first := r.OpConst(ir.Mul, r.Value(ir.GroupID, ir.I64, ir.Attrs{Imm: axis}), p.group[axis])
	return r.Op(ir.Sub, r.Value(ir.ThreadID, ir.I64, ir.Attrs{Imm: axis}), first)
}

// own returns the offset of the thread's element, of all the group's of one size.
func (p *phaser) own(r *ir.Rewriter, size int64) *ir.Value {
	rank := r.Int(0)
	for axis := int64(2); axis >= 0; axis-- {
		rank = r.Op(ir.Add, r.OpConst(ir.Mul, rank, p.group[axis]), p.local(r, axis))
	}
	return r.OpConst(ir.Mul, rank, size)
}

// locate returns where a value is saved, given the root for the group's own.
func (p *phaser) locate(r *ir.Rewriter, v *ir.Value, state *ir.Root) (ir.Attrs, *ir.Value) {
	if root := p.places[v].root; root != nil {
		return ir.Attrs{Root: root}, p.own(r, v.Type.Size())
	}
	return ir.Attrs{Root: state}, r.Int(p.places[v].offset)
}

// restore loads a saved value. Clamping changes nothing, but tells later analyses its range.
func (p *phaser) restore(r *ir.Rewriter, v *ir.Value) *ir.Value {
	attrs, offset := p.locate(r, v, p.state)
	loaded := r.Value(ir.Load, v.Type, attrs, offset)
	if bounds := p.ranges.Of(v); v.Type.IsInt() && attrs.Root == p.state && bounds != analysis.Full(v.Type) {
		return r.OpConst(ir.MinS, r.OpConst(ir.MaxS, loaded, bounds.Lo), bounds.Hi)
	}
	return loaded
}

// phase builds the phase that starts after a barrier, or at the start if that is nil.
func (p *phaser) phase(from *barrier) *ir.Func {
	f := ir.Rewrite(p.f.Func, func(r *ir.Rewriter, body []*ir.Instr) int {
		r.Block(nil, func(done *ir.Instr) {
			restored := map[saved]*ir.Value{}
			r.Visit = func(rest []*ir.Instr) int { return p.visit(r, rest[0], restored, done) }
			if from == nil {
				r.Region(body)
				return
			}
			for _, v := range from.kept {
				if p.isCheap(v) {
					r.Region([]*ir.Instr{v.Def})
					continue
				}
				r.Set(v, p.restore(r, v))
				restored[p.places[v]] = r.Get(v)
			}
			resume(r, from.path)
		})
		r.Return()
		return len(body)
	})
	f.Roots = p.roots
	return Run(f, Clean, p.dropCopies, Sweep)
}

// dropCopies drops the stores that put back what a thread has restored.
func (p *phaser) dropCopies(f *ir.Func) *ir.Func {
	return ir.ReplaceSome(f, func(in *ir.Instr) bool {
		return in.Op == ir.Store && p.saving[in.Root] && in.Args[1].Op() == ir.Load && in.Args[1].Def.Root == in.Root
	}, func(*ir.Rewriter, *ir.Instr) bool { return true })
}

// resume copies all that can run after the instruction at the end of a path.
func resume(r *ir.Rewriter, path []step) {
	in, rest := path[0].region[path[0].index], path[0].region[path[0].index+1:]
	switch in.Op {
	case ir.Block:
		r.SetAll(in.Results, r.Block(ir.Types(in.Results), func(label *ir.Instr) {
			r.OnBr(in, func(results []*ir.Value) { r.Br(label, results...) })
			resume(r, path[1:])
		}))
	case ir.If:
		resume(r, path[1:])
	case ir.Loop:
		resume(r, path[1:])
		if !r.Dead() {
			r.Loop(r.GetAll(in.Last().Args), func(params []*ir.Value) []*ir.Value {
				r.SetAll(in.Results, params)
				return r.Iteration(in)
			})
		}
	}
	if n := len(rest); n > 0 && rest[n-1].Op == ir.Continue {
		rest = rest[:n-1]
	}
	r.Region(rest)
}

func (p *phaser) visit(r *ir.Rewriter, in *ir.Instr, restored map[saved]*ir.Value, done *ir.Instr) int {
	switch {
	case in.Op == ir.Barrier:
		i := p.numbers[in]
		for _, v := range p.barriers[i].kept {
			if !p.isCheap(v) && r.Get(v) != restored[p.places[v]] {
				attrs, offset := p.locate(r, v, p.next)
				r.Emit(ir.Store, nil, attrs, offset, r.Get(v))
			}
		}
		r.Emit(ir.Store, nil, ir.Attrs{Root: p.next}, r.Int(0), r.Int(int64(i+1)))
		r.Br(done)
	case in.Op == ir.Return:
		r.Br(done)
	case in.Op == ir.LocalID:
		r.Set(in.Result(), p.local(r, in.Imm))
	case p.copies[in.Root] != nil:
		// The threads' copies of each scalar lie side by side.
		args, attrs := r.GetAll(in.Args), in.Attrs
		attrs.Root = p.copies[in.Root]
		args[0] = r.Op(ir.Add, r.OpConst(ir.Mul, args[0], p.threads()), p.own(r, in.AccessSize()))
		r.SetAll(in.Results, r.Emit(in.Op, ir.Types(in.Results), attrs, args...))
	default:
		return 0
	}
	return 1
}
