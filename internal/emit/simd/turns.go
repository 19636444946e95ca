package simd

// The vectors of a gang take turns: a run of statements for the first, then the same
// for the second. A long turn needs few registers, since only one vector has
// temporaries. But a processor looks only so far ahead, and with a long chain of
// dependent operations before it, it does not reach the next vector's.

import (
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/opt"
)

const (
	// spareRegisters is how many vector registers are not taken by constants.
	spareRegisters = 13
	// turnCycles is the latency at which a turn ends, if there are registers for that.
	turnCycles = 12
	// turnLength is the most operations in a turn.
	turnLength = 24
)

// findTurns returns the instructions that start a turn.
func findTurns(v *version, shapes *opt.Uniformity) map[*ir.Instr]bool {
	starts, live := map[*ir.Instr]bool{}, liveRegisters(v.f, shapes)
	ir.EachRegion(v.f, func(region []*ir.Instr) {
		ready, cycles, length, least := map[*ir.Value]int{}, 0, 0, 0
		for _, in := range region {
			if in.Removable() && registers(shapes, in.Results) == 0 {
				continue
			}
			if length == 0 || !in.Removable() || length >= turnLength || cycles >= turnCycles && (live[in]*v.vectors <= spareRegisters || live[in] <= least) {
				starts[in], cycles, length, least = true, 0, 0, live[in]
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

// latency is roughly how many cycles a vector operation takes. A load counts as none, as it is not waiting for others.
func latency(in *ir.Instr) int {
	switch op := in.Op; {
	case op == ir.Load:
		return 0
	case isDivision(op):
		return 12
	case op == ir.Mul, op >= ir.FAdd && op <= ir.FMA, op >= ir.Floor && op <= ir.RoundEven, op >= ir.SToF && op <= ir.FRound:
		return 4
	}
	return 1
}

// registers returns how many registers values take in each vector of a gang.
func registers(shapes *opt.Uniformity, values []*ir.Value) (n int) {
	for _, v := range values {
		if shapes.Of(v).Varying {
			n += int(max(v.Type.Size()/4, 1))
		}
	}
	return n
}

// liveRegisters returns how many registers each vector has in use before each instruction.
func liveRegisters(f *ir.Func, shapes *opt.Uniformity) map[*ir.Instr]int {
	lives := opt.FindLives(f)
	change := make([]int, len(lives.Order)+1)
	for v, last := range lives.LastUse {
		if n := registers(shapes, []*ir.Value{v}); n > 0 {
			first := lives.Order[v.Def]
			if v.Op() == ir.Block {
				first += ir.Count(v.Def.Body, len(change))
			}
			change[first+1] += n
			change[last+1] -= n
		}
	}
	live, n := map[*ir.Instr]int{}, 0
	for in := range ir.All(f.Body) {
		n += change[lives.Order[in]]
		live[in] = n
	}
	return live
}
