package vectorise

// Control flow under masks. Threads that branch to the end of a block wait
// there, as lanes whose results are already set, while the others go on. When
// none is left, control jumps to the nearest place where some may be waiting.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// A frame is an open block, loop, or if that splits the gang.
type frame struct {
	in      *ir.Instr
	label   *ir.Instr // its end, unless it is a loop
	arrived ir.Cell   // the threads at the end of a block that leaks
	entered bool      // a block's results may have been set already
	// depth counts the blocks and loops from the outermost up to it, and loops just those.
	depth, loops int
}

func isLoop(fr *frame) bool { return fr.in.Op == ir.Loop }

// The depths of the loops over rows and gangs.
const rowDepth, gangDepth = 1, 2

// depth counts the open loops.
func (g *gang) depth() int {
	n := rowDepth
	if g.loop != nil {
		n = gangDepth
	}
	return n + g.innermost().loops
}

func (g *gang) innermost() frame {
	if len(g.frames) == 0 {
		return frame{}
	}
	return *g.frames[len(g.frames)-1]
}

// waiting returns the innermost place where threads may wait, or nil,
// given how many of the open blocks and loops, from the outermost, can have any.
func (g *gang) waiting(split int) *ir.Instr {
	for _, fr := range slices.Backward(g.frames) {
		if fr.in.Op == ir.If || g.Rejoins[fr.in] && fr.depth <= split {
			return fr.label
		}
	}
	return nil
}

func (g *gang) leaveIfNone() {
	if label := g.waiting(len(g.frames)); label != nil {
		g.BrIf(g.Op(ir.Not, g.Any(g.mask)), label)
	}
}

func (g *gang) nest(fr *frame) {
	if fr.depth, fr.loops = g.innermost().depth, g.innermost().loops; fr.in.Op != ir.If {
		fr.depth++
	}
	if isLoop(fr) {
		fr.loops++
	}
	g.frames = append(g.frames, fr)
	g.region(fr.in.Body)
	g.frames = g.frames[:len(g.frames)-1]
}

// framesFrom returns the frame of a block, and those inside it.
func (g *gang) framesFrom(block *ir.Instr) []*frame {
	i := len(g.frames) - 1
	for g.frames[i].in != block {
		i--
	}
	return g.frames[i:]
}

func (g *gang) region(region []*ir.Instr) {
	for _, in := range region {
		if g.Dead() {
			return
		}
		if g.Pos = in.Pos; !in.Removable() {
			g.pieces = nil
		}
		switch g.markBusy(in); in.Op {
		case ir.Block:
			g.block(in)
		case ir.If:
			g.branchIf(in)
		case ir.Loop:
			g.innerLoop(in)
		case ir.Br:
			g.branch(in)
		case ir.Continue, ir.Return, ir.Assume:
		case ir.Unreachable:
			g.Unreachable()
		case ir.Check, ir.Guard:
			g.require(in, in.Args[0], 0)
		case ir.Poll:
			g.poll()
		case ir.Record:
			g.record(in)
		case ir.Call:
			g.call(in)
		case ir.Reduce:
			g.reduce(in)
		case ir.Load:
			g.set(in.Result(), g.load(in))
		case ir.Store:
			g.store(in)
		case ir.StoreFields:
			g.storeFields(in)
		default:
			if in.Op.IsAtomic() {
				g.atomic(in)
			} else {
				g.set(in.Result(), g.compute(in))
			}
		}
	}
}

func (g *gang) block(in *ir.Instr) {
	fr, entry := &frame{in: in}, g.mask
	for _, r := range in.Results {
		g.results[r] = g.NewCell(r.Name, g.Const(g.typeOf(r), 0))
	}
	if g.Leaks[in] {
		fr.arrived = g.NewCell("arrived", g.Const(ir.Bool.Times(g.width), 0))
	}
	g.Block(nil, func(label *ir.Instr) {
		fr.label = label
		g.nest(fr)
	})
	for _, r := range in.Results {
		g.set(r, g.results[r].Get())
	}
	if g.mask = entry; g.Leaks[in] {
		if g.mask = fr.arrived.Get(); g.Rejoins[in] {
			g.leaveIfNone()
		}
	}
}

func (g *gang) branch(br *ir.Instr) {
	if g.arrive(br); g.Partial[br] {
		g.Br(g.waiting(g.Split[br]))
	} else {
		g.Br(g.framesFrom(br.Target)[0].label)
	}
}

// arrive sets a block's results for the threads that are here.
func (g *gang) arrive(br *ir.Instr) {
	frames := g.framesFrom(br.Target)
	fr, inLoop := frames[0], slices.ContainsFunc(frames, isLoop)
	for i, r := range br.Target.Results {
		value := g.as(r, br.Args[i])
		if g.Partial[br] && g.Of(r).Varying && (fr.entered || inLoop) {
			value = g.blend(value, g.results[r].Get())
		}
		g.results[r].Set(value)
	}
	if fr.entered = fr.entered || g.Partial[br]; g.Leaks[br.Target] {
		fr.arrived.Apply(ir.Or, g.active())
	}
}

// maxBlended is the most registers of results that are cheaper to blend than to find out whether any thread needs them.
const maxBlended = 3

// isCheap reports whether an if does little more than leave a block.
func (g *gang) isCheap(in *ir.Instr) bool {
	work := in.Body[:len(in.Body)-1]
	return in.Last().Op == ir.Br && len(work) <= 2 && g.Registers(in.Last().Target.Results) <= maxBlended &&
		!slices.ContainsFunc(work, func(in *ir.Instr) bool { return !in.Speculable() })
}

func (g *gang) branchIf(in *ir.Instr) {
	c, before := in.Args[0], g.mask
	if !g.Splits(in) {
		g.If(g.get(c), func() { g.region(in.Body) })
		g.mask = before
		return
	}
	if g.isCheap(in) {
		// Threads that do not branch yet can be given results too, since they will be given others.
		if g.Leaks[in.Last().Target] || before == nil {
			g.mask = g.where(c, true)
		}
		g.region(in.Body[:len(in.Body)-1])
		g.arrive(in.Last())
	} else {
		g.mask = g.where(c, true)
		g.Block(nil, func(label *ir.Instr) {
			g.If(g.Any(g.mask), func() { g.nest(&frame{in: in, label: label}) })
			g.Br(label)
		})
	}
	if g.mask = before; in.Branches() {
		g.mask = g.where(c, false)
		g.leaveIfNone()
	}
}

// innerLoop never blends its parameters: a thread that has left has no use for them.
func (g *gang) innerLoop(in *ir.Instr) {
	flow := func(args []*ir.Value) (values []*ir.Value) {
		for i, p := range in.Results {
			values = append(values, g.as(p, args[i]))
		}
		if g.Partial[in] {
			values = append(values, g.active())
		}
		return values
	}
	g.Loop(flow(in.Args), func(params []*ir.Value) []*ir.Value {
		for i, p := range in.Results {
			g.set(p, params[i])
			g.depths.Set(p, g.depth()+1)
		}
		if g.Partial[in] {
			g.mask = named(params[len(in.Results)], "mask")
		}
		if g.nest(&frame{in: in}); g.Dead() {
			return params
		}
		return flow(in.Last().Args)
	})
}
