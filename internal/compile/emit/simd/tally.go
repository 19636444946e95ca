package simd

// Many loops give the number of the iteration in which each thread left. Blending the counter
// into that result costs more than having each lane count, by subtracting its mask.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// A tally is a block's result that keeps pace with a loop's counter, in the lanes that are still in the loop.
type tally struct {
	block   *ir.Instr
	result  *ir.Value
	counter *ir.Value
}

// counterIn returns the loop parameter that v is, if that goes up by one.
func counterIn(v *ir.Value) *ir.Value {
	if v.Op() == ir.Wrap {
		v = v.Arg(0)
	}
	if v.Op() != ir.Loop || v.Def.Last().Op != ir.Continue {
		return nil
	}
	if next := v.Def.Last().Args[slices.Index(v.Def.Results, v)]; next.Op() != ir.Add || next.Arg(0) != v || !next.Arg(1).Is(1) {
		return nil
	}
	return v
}

// startTallies sets up those of a loop that threads leave at different times, and is about to start.
func (w *writer) startTallies(loop *ir.Instr) {
	for br := range ir.All(loop.Body) {
		if br.Op != ir.Br || !w.Partial[br] || !slices.ContainsFunc(w.frames, func(fr *frame) bool { return fr.in == br.Target }) {
			continue
		}
		for i, result := range br.Target.Results {
			counter := counterIn(br.Args[i])
			if counter == nil || counter.Def != loop || !w.Of(counter).Uniform() || slices.ContainsFunc(w.tallies, func(t tally) bool { return t.result == result }) {
				continue
			}
			w.tallies = append(w.tallies, tally{br.Target, result, counter})
			to, from := w.get(result), w.get(counter)
			from.t, w.frameOf(br.Target).entered = to.t, true
			w.assign(to, func(k int) string { return w.blended(to, k, w.vector(from, to.long, k)) })
		}
	}
}

// stepTallies counts an iteration for the threads that go on to the next.
func (w *writer) stepTallies(loop *ir.Instr) {
	for _, t := range w.tallies {
		if to := w.get(t.result); t.counter.Def == loop {
			w.assign(to, func(k int) string { return to.part(k) + " - " + w.active(to.long, k) })
		}
	}
}

// isTallied reports whether a result already has a value.
func (w *writer) isTallied(result, value *ir.Value) bool {
	return slices.ContainsFunc(w.tallies, func(t tally) bool { return t.result == result && t.counter == counterIn(value) })
}

// hasTally reports whether a block's results must be left alone in lanes that are not leaving.
func (w *writer) hasTally(block *ir.Instr) bool {
	return slices.ContainsFunc(w.tallies, func(t tally) bool { return t.block == block })
}
