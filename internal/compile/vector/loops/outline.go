package loops

// A loop's body becomes a kernel of its own, whose threads are the iterations. All that
// serves threads as lanes then serves it: spans, guards, masks, merged and narrowed accesses.

import (
	"fmt"
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// An Outlined is a loop as a kernel. Where an iteration would leave the loop, a guard fails.
type Outlined struct {
	*Counted
	Body       *ir.Func
	Facts      analysis.Facts
	Reductions []Reduction
	// Roots gives, for each of the body's, the one that it stands for. To its iterations, all of a thread's memory is shared.
	Roots map[*ir.Root]*ir.Root

	inputs      []*ir.Value // by parameter
	recurrences []*recurrence
	dependences []dependence
}

// An Obstacle is why a loop's iterations cannot be lanes, in its author's terms.
type Obstacle struct {
	Cause, Remedy string
}

// Outline returns one or the other.
func (c *Counted) Outline(name string) (*Outlined, *Obstacle) {
	o := &Outlined{Counted: c}
	if obstacle := o.examine(); obstacle != nil {
		return nil, obstacle
	}
	o.build(name)
	if !isReplayable(o.Body) {
		return nil, &Obstacle{"it may end after it has stored", "test before storing"}
	}
	if o.Body = opt.Run(o.Body, opt.SideFailures, guardsOfExits, opt.Clean); o.Body.Body[len(o.Body.Body)-1].Op != ir.Return {
		return nil, &Obstacle{Cause: "it never repeats"}
	}
	return o, nil
}

func (o *Outlined) examine() *Obstacle {
	var other *ir.Value
	if o.recurrences, other = o.Counted.recurrences(); other != nil {
		return o.carried(other)
	}
	var unknown *ir.Instr
	if o.dependences, unknown = o.Counted.dependences(); unknown != nil {
		return &Obstacle{fmt.Sprintf("one iteration may use what another stores in %s", unknown.Root.Name), "write to another slice"}
	}
	speculates := o.speculates()
	for in := range ir.All(o.Loop.Body) {
		switch {
		case in.Op.IsAtomic(), in.Op == ir.Record && !in.Args[0].Is(int64(ir.Panics)):
			return &Obstacle{Cause: "it prints, or has atomics"}
		case in.Op == ir.Loop && ir.Contains(in.Body, ir.Store):
			return &Obstacle{Cause: "a loop inside it stores"}
		case in.Op == ir.Load && speculates && isUnchecked(in):
			return &Obstacle{"it may end early, and nothing bounds what it reads", "leave out //throng:unsafe"}
		}
	}
	if speculates && slices.ContainsFunc(o.Counters, func(counter analysis.Induction) bool { return !o.IsLinear(counter.Value) }) {
		return &Obstacle{Cause: "a counter's step is no constant"}
	}
	return nil
}

func (o *Outlined) carried(p *ir.Value) *Obstacle {
	name := p.Name
	if name == "" {
		name = "a variable"
	}
	if op := o.next(p).Op(); (op == ir.FAdd || op == ir.FSub || op == ir.FMA) && !o.next(p).Def.Relaxed {
		return &Obstacle{name + " is added up in Go's order", "//throng:relaxed allows any"}
	}
	return &Obstacle{Cause: "each iteration needs the last one's " + name}
}

// speculates reports whether lanes may start iterations that come after one which leaves, or fails.
func (o *Outlined) speculates() bool {
	return o.MayLeaveEarly() || slices.ContainsFunc(o.Loop.Body, func(in *ir.Instr) bool {
		return !o.IsSettled(in) && ir.Contains([]*ir.Instr{in}, ir.Check, ir.Guard, ir.Unreachable)
	})
}

func isUnchecked(in *ir.Instr) bool {
	for at := in.Pos; at != nil; at = at.Caller {
		if at.Func != nil && at.Func.Flags&ir.Unsafe != 0 {
			return true
		}
	}
	return false
}

// isReplayable reports whether every guard comes before every store.
func isReplayable(f *ir.Func) bool {
	stored := false
	for in := range ir.All(f.Body) {
		if stored = stored || in.Op.IsWrite(); stored && in.Op == ir.Guard {
			return false
		}
	}
	return true
}

// guardsOfExits makes a guard of each if that only fails one.
func guardsOfExits(f *ir.Func) *ir.Func {
	givesUp := func(in *ir.Instr) bool {
		return in.Op == ir.If && len(in.Body) > 1 && in.Body[len(in.Body)-2].Op == ir.Guard && in.Last().Op == ir.Unreachable &&
			!slices.ContainsFunc(in.Body[:len(in.Body)-2], func(in *ir.Instr) bool { return !in.Removable() })
	}
	return ir.ReplaceSome(f, givesUp, func(r *ir.Rewriter, in *ir.Instr) bool {
		r.Emit(ir.Guard, nil, ir.Attrs{}, r.Op(ir.Not, r.Get(in.Args[0])))
		return true
	})
}

// An outliner builds the body.
type outliner struct {
	*Outlined
	*position
	number *ir.Value // of the iteration
	roots  map[*ir.Root]*ir.Root
}

func (o *Outlined) build(name string) {
	r := ir.NewRewriter(ir.NewBuilder(name, o.f.Origin, nil))
	defer r.Close()
	o.Roots, o.Facts = map[*ir.Root]*ir.Root{}, analysis.Facts{Size: [3]int64{int64(min(o.f.MaxTrips(o.Loop), maxTrips)), 1, 1}, Interruptible: o.f.Facts.Interruptible}
	b := &outliner{Outlined: o, position: &position{o.Counted, r, r.Get, map[*ir.Value]*ir.Value{}}, roots: map[*ir.Root]*ir.Root{}}
	b.declare()
	b.number = r.Value(ir.ThreadID, ir.I64, ir.Attrs{})
	params := b.advanced(b.number)
	for i, p := range o.Loop.Results {
		if params[i] == nil {
			params[i] = r.Const(p.Type, 0) // what depends on this is unused
		}
	}
	r.SetAll(o.Loop.Results, params)
	for _, rec := range o.recurrences {
		if rec.param != nil && !rec.IsSearch() {
			r.Set(rec.param, Identity(r.Builder, rec.Op, rec.param.Type))
		}
	}
	r.Visit = func(rest []*ir.Instr) int { return b.visit(rest[0]) }
	r.Iteration(o.Loop)
	for _, rec := range o.recurrences {
		for _, reduction := range rec.reductions() {
			r.Emit(ir.Reduce, nil, ir.Attrs{Imm: int64(len(o.Reductions))}, b.operands(rec)...)
			o.Reductions = append(o.Reductions, reduction)
		}
	}
	r.Return()
	o.Body = opt.Sweep(r.Finish())
}

// declare makes parameters of what the loop is given, and copies of its roots.
func (b *outliner) declare() {
	o := b.Outlined
	input := func(v *ir.Value) {
		if b.values[v] == nil && !v.IsConst {
			b.values[v] = b.Param(v.Type, v.Name)
			b.Set(v, b.values[v])
			o.inputs, o.Facts.Params = append(o.inputs, v), append(o.Facts.Params, o.f.Ranges().Of(v))
		}
	}
	for _, counter := range o.Counters {
		input(counter.Value)
	}
	for in := range ir.All(o.Loop.Body) {
		if in.Op.Is(ir.Position) {
			input(in.Result())
		}
		for _, a := range in.Args {
			if !o.Inside(a) && !o.leaves(in) {
				input(a)
			}
		}
		if root := in.Root; root != nil && b.roots[root] == nil {
			b.roots[root] = root
			if root.Space != ir.Global {
				b.roots[root] = &ir.Root{Name: root.Name, Written: root.Written, Stable: root.Stable, Alone: root.Written}
			}
			o.Roots[b.roots[root]], b.Func.Roots = root, append(b.Func.Roots, b.roots[root])
		}
	}
}

func (b *outliner) visit(in *ir.Instr) int {
	o, r := b.Outlined, b.Rewriter
	_, counted := o.rest[in]
	switch {
	case in.Op == ir.If && counted:
		r.Emit(ir.Guard, nil, ir.Attrs{}, r.Op(ir.Not, o.exitCondition(r, in)))
	case in.Op == ir.Br && o.leaves(in), in.Op == ir.Record, in.Op == ir.Unreachable:
		r.Emit(ir.Guard, nil, ir.Attrs{}, r.Bool(false))
	case in.Op.Is(ir.Position), in.Op == ir.Assume, in.Op == ir.Check && counted:
	case in.Op == ir.SExt && o.IsLinear(in.Result()):
		r.Set(in.Result(), b.after(in.Result(), b.number))
	case in.Op.IsAccess():
		attrs := in.Attrs
		attrs.Root = b.roots[in.Root]
		r.SetAll(in.Results, r.Emit(in.Op, ir.Types(in.Results), attrs, r.GetAll(in.Args)...))
	default:
		return b.firstTerm(in)
	}
	return 1
}

// firstTerm leaves out a reduction's identity, where the builder might not.
func (b *outliner) firstTerm(in *ir.Instr) int {
	for _, rec := range b.recurrences {
		i := slices.Index(in.Args, rec.param)
		if i < 0 || rec.IsSearch() || reorderable(in, i) == ir.Invalid || in.Op == ir.Sub {
			continue
		}
		switch args := b.GetAll(in.Args); in.Op {
		case ir.FMA:
			b.Set(in.Result(), b.Value(ir.FMul, rec.Type, in.Attrs, args[0], args[1]))
		case ir.FSub:
			b.Set(in.Result(), b.Op(ir.FNeg, args[1]))
		default:
			b.Set(in.Result(), args[1-i])
		}
		return 1
	}
	return 0
}

func (b *outliner) operands(rec *recurrence) []*ir.Value {
	holds := func(cond *ir.Value) *ir.Value { return b.Op(ir.Eq, b.Get(cond), b.Bool(rec.cond.truth)) }
	switch {
	case rec.param == nil:
		return []*ir.Value{b.Op(ir.Select, holds(rec.cond.cond), b.Resize(ir.I32, b.number), b.Const(ir.I32, -1))}
	case rec.param.Type == ir.Bool && !rec.IsSearch():
		return []*ir.Value{b.Resize(ir.I32, b.Get(b.Outlined.next(rec.param)))}
	case rec.byBits:
		return []*ir.Value{b.Cast(ir.I32, b.Get(b.Outlined.next(rec.param)))}
	case !rec.IsSearch():
		return []*ir.Value{b.Get(b.Outlined.next(rec.param))}
	}
	also := b.Bool(true)
	for _, cond := range rec.also {
		also = b.Op(ir.And, also, holds(cond))
	}
	return []*ir.Value{also, b.Get(rec.key)}
}
