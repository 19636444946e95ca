package opt

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// Sweep removes, in place, the instructions, block results and loop parameters
// on which nothing with an effect depends.
func Sweep(f *ir.Func) *ir.Func {
	live := liveValues(f)
	// keep filters the values that go with the results of a block or loop.
	keep := func(values, results []*ir.Value) []*ir.Value {
		if !slices.ContainsFunc(results, func(r *ir.Value) bool { return !live.Get(r) }) {
			return values
		}
		var kept []*ir.Value
		for i, r := range results {
			if live.Get(r) {
				kept = append(kept, values[i])
			}
		}
		return kept
	}
	var sweep func(region []*ir.Instr) []*ir.Instr
	sweep = func(region []*ir.Instr) []*ir.Instr {
		return slices.DeleteFunc(region, func(in *ir.Instr) bool {
			in.Body = sweep(in.Body)
			switch in.Op {
			case ir.Br, ir.Continue:
				in.Args = keep(in.Args, in.Target.Results)
			case ir.Loop:
				in.Args = keep(in.Args, in.Results)
				fallthrough
			case ir.Block:
				in.Results = keep(in.Results, in.Results)
			}
			return in.Removable() && !live.Get(in.Result())
		})
	}
	f.Body = sweep(f.Body)
	return f
}

func liveValues(f *ir.Func) ir.Table[*ir.Value, bool] {
	sources, live := analysis.Sources(f), ir.ValueTable[bool](f)
	var work []*ir.Value
	for in := range ir.All(f.Body) {
		if !in.Removable() && in.Target == nil && in.Op != ir.Loop {
			work = append(work, in.Args...)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if v.IsConst || live.Get(v) {
			continue
		}
		live.Set(v, true)
		if v.Def != nil && v.Def.Removable() {
			work = append(work, v.Def.Args...)
		} else {
			work = append(work, sources[v]...)
		}
	}
	return live
}
