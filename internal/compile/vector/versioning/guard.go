package versioning

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// Until a gang has had an effect it can be given up. Up to there a check need not
// say which thread failed, and can be a guard.

func isEffect(in *ir.Instr) bool {
	return in.Op.IsWrite() && in.Root.Space != ir.Private || in.Op == ir.Record
}

// hasEffect leaves out the records of panics, since the launch ends with those.
func hasEffect(region []*ir.Instr) bool {
	for in := range ir.All(region) {
		if isEffect(in) && (in.Op != ir.Record || !in.Args[0].Is(int64(ir.Panics))) {
			return true
		}
	}
	return false
}

// findReplayable finds the instructions before which no thread has had an effect.
func findReplayable(f *analysis.Func) map[*ir.Instr]bool {
	replayable := map[*ir.Instr]bool{}
	var visit func(region []*ir.Instr)
	visit = func(region []*ir.Instr) {
		for _, in := range region {
			if replayable[in] = true; in.Op != ir.Loop || !hasEffect(in.Body) {
				visit(in.Body)
			}
			// After an if that all take or none, those who go on have not been in it.
			if isEffect(in) || (in.Op != ir.If || f.Uniformity().Splits(in)) && hasEffect(in.Body) {
				return
			}
		}
	}
	visit(f.Body)
	return replayable
}

func isCheck(in *ir.Instr) bool { return in.Op == ir.Check }

func guard(r *ir.Rewriter, holds *ir.Value) { r.Emit(ir.Guard, nil, ir.Attrs{}, holds) }

// assume replaces a check that a guard has made needless. Range analysis still learns from it.
func assume(r *ir.Rewriter, check *ir.Instr) {
	r.Emit(ir.Assume, nil, ir.Attrs{}, r.Get(check.Args[0]))
}

// guardChecks turns checks into guards, and tests a consecutive index at the gang's ends only.
func guardChecks(f *analysis.Func) *ir.Func {
	replayable := findReplayable(f)
	return ir.ReplaceSome(f.Func, isCheck, func(r *ir.Rewriter, in *ir.Instr) bool {
		for _, holds := range atEnds(r, f.Uniformity(), in) {
			if replayable[in] && in.Fault() != ir.FaultRecorded {
				guard(r, holds)
			} else {
				r.Emit(ir.Check, nil, in.Attrs, append([]*ir.Value{holds}, r.GetAll(in.Args[1:])...)...)
			}
		}
		return true
	})
}

// atEnds returns conditions that together imply a check's. A length is never negative, so nothing between two good ends has wrapped.
func atEnds(r *ir.Rewriter, shapes *analysis.Uniformity, check *ir.Instr) (conditions []*ir.Value) {
	c := check.Args[0]
	if !check.Fault().IsBounds() || c.Op() != ir.LtU && c.Op() != ir.LeU || !shapes.Of(c).Varying || shapes.Of(c.Arg(0)).Varying || shapes.Of(c.Arg(1)).Varying {
		return []*ir.Value{r.Get(c)}
	}
	for end := range int64(2) {
		args := r.GetAll(c.Def.Args)
		for i, a := range c.Def.Args {
			if shapes.Of(a).Affine() {
				args[i] = r.Value(ir.Lane, a.Type, ir.Attrs{Imm: end}, args[i])
			}
		}
		conditions = append(conditions, r.Op(c.Op(), args...))
	}
	return conditions
}

// mergeGuards makes one test of guards that have only arithmetic between them, and drops assumptions.
func mergeGuards(f *analysis.Func) *ir.Func {
	if !ir.Contains(PerGang(f.Func), ir.Guard, ir.Assume) {
		return f.Func
	}
	shapes := f.Uniformity()
	varies := func(in *ir.Instr) bool { return in.Op == ir.Guard && shapes.Of(in.Args[0]).Varying }
	return ir.Rewrite(f.Func, func(r *ir.Rewriter, rest []*ir.Instr) int {
		if rest[0].Op == ir.Assume {
			return 1
		} else if !varies(rest[0]) {
			return 0
		}
		all, n := r.Bool(true), 0
		for ; n < len(rest) && (varies(rest[n]) || rest[n].Speculable() || rest[n].Op == ir.Assume); n++ {
			if r.Locate(rest[n]); rest[n].Op == ir.Guard {
				all = r.Op(ir.And, all, r.Get(rest[n].Args[0]))
			} else if rest[n].Op != ir.Assume {
				r.Copy(rest[n])
			}
		}
		guard(r, all)
		return n
	})
}
