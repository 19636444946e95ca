package opt

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// Sweep removes, in place, the instructions, block results and loop parameters
// on which nothing with an effect depends.
func Sweep(f *ir.Func) *ir.Func {
	live := flagTables.Get()
	defer flagTables.Put(live)
	markLive(f, live)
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

var (
	flagTables  ir.TablePool[*ir.Value, bool]
	entryTables ir.TablePool[*ir.Instr, []*ir.Instr]
	placeTables ir.TablePool[*ir.Value, int]
)

func markLive(f *ir.Func, live *ir.Table[*ir.Value, bool]) {
	// What gives a block's results or a loop's parameters their values, and which of them each is.
	entries, places := entryTables.Get(), placeTables.Get()
	defer entryTables.Put(entries)
	defer placeTables.Put(places)
	work := make([]*ir.Value, 0, 64)
	mark := func(values ...*ir.Value) {
		for _, v := range values {
			if v.Def != nil && !live.Get(v) {
				live.Set(v, true)
				work = append(work, v)
			}
		}
	}
	for in := range ir.All(f.Body) {
		switch {
		case in.Op == ir.Loop:
			entries.Set(in, []*ir.Instr{in})
			fallthrough
		case in.Op == ir.Block:
			for i, v := range in.Results {
				places.Set(v, i)
			}
		case in.Target != nil && len(in.Args) > 0:
			entries.Set(in.Target, append(entries.Get(in.Target), in))
		case !in.Removable():
			mark(in.Args...)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		if work = work[:len(work)-1]; v.Def.Removable() {
			mark(v.Def.Args...)
		}
		for _, entry := range entries.Get(v.Def) {
			mark(entry.Args[places.Get(v)])
		}
	}
}
