package simd

// Control flow under masks. Threads that branch to the end of a block wait
// there, as lanes whose results are already set, while the others go on. When
// none is left, control jumps to the nearest place where some may be waiting.

import (
	"fmt"
	"slices"

	"github.com/throng/throng/internal/ir"
)

// A frame is an open block, loop, or if that splits the gang.
type frame struct {
	in      *ir.Instr
	label   string
	arrived *variable // at the end of a block that leaks
	entered bool      // a block's results may have been set already
	mask    *variable // of a loop that threads leave at different times
}

// waiting returns the label of the innermost place where threads may wait,
// given how many of the open blocks and loops, from the outermost, can have any.
func (w *writer) waiting(split int) string {
	label, depth := "", 0
	for _, fr := range w.frames {
		if fr.in.Op != ir.If {
			depth++
		}
		if fr.in.Op == ir.If || w.Rejoins[fr.in] && depth <= split {
			label = fr.label
		}
	}
	return label
}

func (w *writer) leaveIfNone() {
	if label := w.waiting(len(w.frames)); label != "" {
		w.printf("if (!%s) goto %s;", w.any(w.mask), label)
	}
}

func (w *writer) nest(fr *frame) {
	w.frames = append(w.frames, fr)
	w.region(fr.in.Body)
	w.frames = w.frames[:len(w.frames)-1]
}

func (w *writer) frameOf(in *ir.Instr) *frame {
	return w.frames[slices.IndexFunc(w.frames, func(fr *frame) bool { return fr.in == in })]
}

func (w *writer) region(region []*ir.Instr) {
	for _, in := range region {
		if w.hoisted[in] || in.Removable() && !w.needed[in.Result()] {
			continue
		}
		if w.turns[in] {
			w.flush()
		}
		if in.Op != ir.Br && in.Op != ir.Continue && in.Op != ir.Block {
			w.mark(in.Pos)
		}
		switch w.markBusy(in); in.Op {
		case ir.Block:
			w.block(in)
		case ir.If:
			w.branchIf(in)
		case ir.Loop:
			w.loop(in)
		case ir.Br:
			w.arrive(in)
			if w.Partial[in] {
				w.printf("goto %s;", w.waiting(w.Split[in]))
			} else {
				w.printf("goto %s;", w.frameOf(in.Target).label)
			}
		case ir.Continue:
			w.repeat(in)
		case ir.Span:
			w.span(in)
		case ir.Return, ir.Assume:
		case ir.Unreachable:
			w.printf("__builtin_unreachable();")
		case ir.Check, ir.Guard:
			w.check(in)
		case ir.Record:
			w.record(in)
		default:
			if in.Op.IsAccess() {
				w.access(in)
			} else {
				w.compute(in)
			}
		}
	}
}

func (w *writer) block(in *ir.Instr) {
	fr, entry := &frame{in: in, label: w.name("end", "")}, w.mask
	for _, r := range in.Results {
		w.declare(w.result(r), func(int) string { return "{0}" })
	}
	if w.Leaks[in] {
		fr.arrived = w.defineMask(w.longMasks, func(int) string { return "{0}" })
	}
	w.open("")
	w.nest(fr)
	w.close()
	w.printf("%s:;", fr.label)
	w.mask = entry
	if w.Leaks[in] {
		w.mask = fr.arrived
		if w.Rejoins[in] {
			w.leaveIfNone()
		}
	}
}

// arrive sets a block's results for the threads that are here.
func (w *writer) arrive(br *ir.Instr) {
	fr := w.frameOf(br.Target)
	inLoop := slices.ContainsFunc(w.frames[slices.Index(w.frames, fr):], func(fr *frame) bool { return fr.in.Op == ir.Loop })
	for i, r := range br.Target.Results {
		if w.isTallied(r, br.Args[i]) {
			continue
		}
		to := w.get(r)
		value := w.like(to, w.get(br.Args[i]))
		if !w.Partial[br] || !to.shape.Varying || !fr.entered && !inLoop {
			w.assign(to, value)
			continue
		}
		w.assign(to, func(k int) string { return w.blended(to, k, value(k)) })
	}
	fr.entered = fr.entered || w.Partial[br]
	if m := fr.arrived; m != nil {
		w.assign(*m, func(k int) string { return m.part(k) + " | " + w.active(m.long, k) })
	}
}

// blended returns part k of a variable, with a new value for the threads that are here.
func (w *writer) blended(v variable, k int, value string) string {
	return fmt.Sprintf("blend_%s(%s, %s, %s)", v.laneType(), w.active(v.long, k), value, v.part(k))
}

// maxBlended is the most results that are cheaper to blend than to find out whether any thread needs them.
const maxBlended = 3

func (w *writer) branchIf(in *ir.Instr) {
	c, before := w.get(in.Args[0]), w.mask
	if !w.Splits(in) {
		w.open("if (%s)", c.name)
		w.region(in.Body)
		w.close()
		w.mask = before
		return
	}
	last := len(in.Body) - 1
	cheap := in.Last().Op == ir.Br && last <= 2 && !slices.ContainsFunc(in.Body[:last], func(in *ir.Instr) bool { return !in.Speculable() })
	cheap = cheap && registers(w.Uniformity, in.Last().Target.Results) <= maxBlended
	taken, rest := before, before
	// Threads that do not branch yet can be given results too, since they will be given others.
	if !cheap || w.Leaks[in.Last().Target] || w.hasTally(in.Last().Target) || before == nil {
		taken = w.where(c, true, w.longMasks)
	}
	returns := ir.Contains(in.Body, ir.Br)
	if returns {
		rest = w.where(c, false, w.longMasks)
	}
	w.mask = taken
	if cheap {
		w.region(in.Body[:last])
		w.arrive(in.Last())
	} else {
		fr := &frame{in: in, label: w.name("else", "")}
		w.open("if (%s)", w.any(taken))
		w.nest(fr)
		w.close()
		w.printf("%s:;", fr.label)
	}
	w.mask = rest
	if returns {
		w.leaveIfNone()
	}
}

// loop never blends its parameters: a thread that has left has no use for them.
func (w *writer) loop(in *ir.Instr) {
	fr := &frame{in: in}
	for i, p := range in.Results {
		v := w.result(p)
		w.declare(v, w.like(v, w.get(in.Args[i])))
	}
	if w.Partial[in] {
		fr.mask = w.defineMask(w.longMasks, func(k int) string { return w.active(w.longMasks, k) })
		w.mask = fr.mask
		w.startTallies(in)
	}
	w.open("for (;;)")
	w.nest(fr)
	w.close()
	w.tallies = slices.DeleteFunc(w.tallies, func(t tally) bool { return t.counter.Def == in })
}

func (w *writer) repeat(in *ir.Instr) {
	// Parameters are assigned all at once, and one may be another's next value.
	next := make([]variable, len(in.Args))
	for i, a := range in.Args {
		next[i] = w.get(a)
		if a.Def == in.Target {
			copied := next[i]
			copied.name = w.name("v", a.Name)
			w.declare(copied, w.like(copied, next[i]))
			next[i] = copied
		}
	}
	for i, p := range in.Target.Results {
		w.assign(w.get(p), w.like(w.get(p), next[i]))
	}
	if m := w.frameOf(in.Target).mask; m != nil {
		w.stepTallies(in.Target)
		w.assign(*m, func(k int) string { return w.active(m.long, k) })
	}
}
