package opt

// Moving code out of loops.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// A motion is a plan to move instructions.
type motion struct {
	before map[*ir.Instr][]*ir.Instr // by loop
	moved  *ir.Table[*ir.Instr, bool]
}

var movedTables ir.TablePool[*ir.Instr, bool]

func newMotion() *motion { return &motion{map[*ir.Instr][]*ir.Instr{}, movedTables.Get()} }

func (m *motion) close() { movedTables.Put(m.moved) }

func (m *motion) move(in, loop *ir.Instr) {
	m.before[loop] = append(m.before[loop], in)
	m.moved.Set(in, true)
}

func (m *motion) apply(f *ir.Func) *ir.Func {
	defer m.close()
	if len(m.before) == 0 {
		return f
	}
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if in.Op == ir.Loop {
			for _, invariant := range m.before[in] {
				r.Locate(invariant)
				r.Copy(invariant)
			}
			r.Locate(in)
		}
		return m.moved.Get(in)
	})
}

// hoist moves out of each loop what every iteration is sure to compute alike, such as the check and load of the bound in k < start[i+1].
func hoist(f *analysis.Func) *ir.Func { return certain(f).apply(f.Func) }

func certain(f *analysis.Func) *motion {
	m := newMotion()
	for loop := range ir.All(f.Body) {
		if loop.Op != ir.Loop {
			continue
		}
		changes := func(v *ir.Value) bool { return f.Order().Encloses(loop, v.Def) && !m.moved.Get(v.Def) }
		first := true // nothing before could have failed, or had an effect
		var visit func(region []*ir.Instr)
		visit = func(region []*ir.Instr) {
			for _, in := range region {
				movable := in.Speculable() || in.Op == ir.Load && in.Root != nil && in.Root.Stable || in.Op == ir.Check && first
				switch {
				case movable && !slices.ContainsFunc(in.Args, changes):
					m.move(in, loop)
				case in.Removable():
				case in.Op.IsWrite() && !in.Op.IsAtomic():
					first = false
				case in.Op == ir.Block:
					if visit(in.Body); len(f.Order().Exits(in)) > 0 || ir.Contains(in.Body, ir.Check, ir.Guard, ir.Unreachable) {
						return
					}
					first = false
				default:
					return
				}
			}
		}
		visit(loop.Body)
	}
	return m
}

// liftInvariants moves arithmetic out of all the loops that do not change its operands, even from
// under conditions, but not from code that seldom runs. Loads go as far as hoist would take them.
func liftInvariants(f *analysis.Func) *ir.Func {
	m, sure, depths := newMotion(), certain(f), placeTables.Get()
	defer sure.close()
	defer placeTables.Put(depths)
	var visit func(region, loops []*ir.Instr, floor int)
	visit = func(region, loops []*ir.Instr, floor int) {
		for _, in := range region {
			depth := len(loops)
			switch {
			case in.Op == ir.Loop:
				for _, p := range in.Results {
					depths.Set(p, depth+1)
				}
				visit(in.Body, append(loops, in), floor)
				continue
			case in.Op == ir.If && in.Args[0].Op() == ir.Unlikely:
				visit(in.Body, loops, depth)
			case in.Op.HasBody():
				visit(in.Body, loops, floor)
			case in.Op == ir.Load && sure.moved.Get(in):
				depth--
				m.move(in, loops[depth])
			case in.Speculable():
				depth = floor
				for _, a := range in.Args {
					depth = max(depth, depths.Get(a))
				}
				if depth < len(loops) {
					m.move(in, loops[depth])
				}
			}
			for _, v := range in.Results {
				depths.Set(v, depth)
			}
		}
	}
	visit(f.Body, nil, 0)
	return m.apply(f.Func)
}
