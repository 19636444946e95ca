package simd

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// The vectors of a gang take turns: a run of statements for the first, then the same
// for the second. A long turn needs few registers, since only one vector has
// temporaries. But a processor looks only so far ahead, and with a long chain of
// dependent operations before it, it does not reach the next vector's.

const (
	// turnCycles is the latency at which a turn ends.
	turnCycles = 12
	// turnLength is the most operations in a turn.
	turnLength = 24
)

// findTurns returns the instructions that start a turn.
func findTurns(f *ir.Func, shapes *analysis.Uniformity) map[*ir.Instr]bool {
	starts := map[*ir.Instr]bool{}
	ir.EachRegion(f, func(region []*ir.Instr) {
		ready, cycles, length := map[*ir.Value]int{}, 0, 0
		for _, in := range region {
			if in.Removable() && registers(shapes, in.Results) == 0 {
				continue
			}
			if !in.Removable() || length >= turnLength || cycles >= turnCycles {
				starts[in], cycles, length = true, 0, 0
				clear(ready)
			}
			if in.Removable() {
				start := 0
				for _, a := range in.Args {
					start = max(start, ready[a])
				}
				ready[in.Result()] = start + latency(in)
				cycles, length = max(cycles, ready[in.Result()]), length+1
			}
		}
	})
	return starts
}

// latency is roughly how long a vector operation keeps others waiting. Loads start early, and a division takes
// far longer, but ending a turn at each one was slower.
func latency(in *ir.Instr) int {
	switch op := in.Op; {
	case op == ir.Load:
		return 0
	case op == ir.Mul, isDivision(op), op >= ir.FAdd && op <= ir.FMA, op >= ir.Floor && op <= ir.RoundEven, op >= ir.SToF && op <= ir.FRound:
		return 4
	}
	return 1
}

// registers returns how many registers values take in each vector of a gang.
func registers(shapes *analysis.Uniformity, values []*ir.Value) (n int) {
	for _, v := range values {
		if shapes.Of(v).Varying {
			n += int(max(v.Type.Size()/4, 1))
		}
	}
	return n
}
