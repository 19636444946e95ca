package explain

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// Which bounds checks a GPU runs. Each launch proves what it can from its own
// sizes, so the same prover is asked about launches made up to suit it.

func isBoundsCheck(in *ir.Instr) bool { return in.Op == ir.Check && in.Fault().IsBounds() }

// boundsChecks has one for each in the source, however often it is unrolled.
func boundsChecks(f *ir.Func) map[*ir.Pos]*ir.Instr {
	checks := map[*ir.Pos]*ir.Instr{}
	for in := range ir.All(f.Body) {
		if isBoundsCheck(in) {
			checks[in.Pos] = in
		}
	}
	return checks
}

// unprovedOnGPUs returns those of boundsChecks that no trial launch proves.
func (k kernel) unprovedOnGPUs() map[*ir.Pos]*ir.Instr {
	size := [3]int{int(max(k.facts.Group[0], 64)), 64, 64}
	prover, loaded := opt.NewProver(k.f, k.facts), fromMemory(k.f)
	lengths := slices.DeleteFunc(slices.Clone(prover.Params), func(i int) bool { return !k.Params[i].Header && k.Params[i].Kind != linker.Extent })

	// A number may keep threads from a check altogether, so one on loaded data must hold for any.
	general := *prover
	general.Params = lengths
	proved := general.Prove(k.trial(0, lengths), size)
	for _, number := range []int64{int64(size[0]), 1, 0} {
		// A length may be the width of another slice's rows, so each has a turn at being short.
		for short := range len(lengths) + 1 {
			long := slices.Concat(lengths[:short], lengths[min(short+1, len(lengths)):])
			for i, holds := range prover.Prove(k.trial(number, long), size) {
				proved[i] = proved[i] || holds && !loaded[prover.Checks[i].Args[0]]
			}
		}
	}
	left := map[*ir.Pos]*ir.Instr{}
	for i, check := range prover.Checks {
		if !proved[i] && isBoundsCheck(check) {
			left[check.Pos] = check
		}
	}
	return left
}

// trial returns parameters that are as near to a number as the facts allow, but for some that are as large.
func (k kernel) trial(number int64, long []int) []int64 {
	params := make([]int64, len(k.Params))
	for i, bounds := range k.facts.Params {
		if params[i] = min(max(number, bounds.Lo), bounds.Hi); slices.Contains(long, i) {
			params[i] = bounds.Hi
		}
	}
	return params
}

// fromMemory finds the values that are computed from what a kernel loads, and the counters that run up to those.
func fromMemory(f *ir.Func) map[*ir.Value]bool {
	loaded, sources := map[*ir.Value]bool{}, analysis.Sources(f)
	isLoaded := func(v *ir.Value) bool { return loaded[v] }
	for known := -1; known < len(loaded); {
		known = len(loaded)
		for in := range ir.All(f.Body) {
			for _, v := range in.Results {
				if in.Op.IsAccess() || slices.ContainsFunc(sources[v], isLoaded) || !in.Op.HasBody() && slices.ContainsFunc(in.Args, isLoaded) {
					loaded[v] = true
				}
			}
			for _, v := range in.Args {
				if v.Op() == ir.Add {
					v = v.Arg(0) // as at the end of a range loop
				}
				if in.Op.IsCompare() && v.Op() == ir.Loop && loaded[in.Result()] {
					loaded[v] = true
				}
			}
		}
	}
	return loaded
}
