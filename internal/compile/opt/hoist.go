package opt

// Moving code out of loops.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// A motion is a plan to move instructions.
type motion struct {
	before map[*ir.Instr][]*ir.Instr // by loop; an if stands for a copy of the first iteration up to there
	moved  *ir.Table[*ir.Instr, bool]
}

var movedTables ir.TablePool[*ir.Instr, bool]

func newMotion() *motion { return &motion{map[*ir.Instr][]*ir.Instr{}, movedTables.Get()} }

func (m *motion) close() { movedTables.Put(m.moved) }

func (m *motion) move(in, loop *ir.Instr) {
	m.before[loop] = append(m.before[loop], in)
	m.moved.Set(in, true)
}

// cancel leaves in a loop all but the first n that were to move.
func (m *motion) cancel(loop *ir.Instr, n int) {
	for _, in := range m.before[loop][n:] {
		m.moved.Delete(in)
	}
	if m.before[loop] = m.before[loop][:n]; n == 0 {
		delete(m.before, loop)
	}
}

func (m *motion) apply(f *ir.Func) *ir.Func {
	defer m.close()
	if len(m.before) == 0 {
		return f
	}
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if in.Op == ir.Loop {
			for _, invariant := range m.before[in] {
				if r.Locate(invariant); invariant.Op != ir.If {
					r.Copy(invariant)
					continue
				}
				r.SetAll(in.Results, r.GetAll(in.Args))
				r.Region(in.Body[:slices.Index(in.Body, invariant)+1])
			}
			r.Locate(in)
		}
		return m.moved.Get(in)
	})
}

// hoist moves out of each loop what every iteration is sure to compute alike, such as the check and load of the bound in k < start[i+1].
// A loop that tests before it loads, as a range over a slice does, makes its first test twice.
func hoist(f *analysis.Func) *ir.Func { return certain(f, true).apply(f.Func) }

// headTest returns the exit that only arithmetic comes before, if there is one.
func headTest(loop *ir.Instr) *ir.Instr {
	in := loop.Body[slices.IndexFunc(loop.Body, func(in *ir.Instr) bool { return !in.Pure() })]
	if in.Op != ir.If || in.Body[0].Op != ir.Br {
		return nil
	}
	return in
}

func certain(f *analysis.Func, pastTest bool) *motion {
	m := newMotion()
	for loop := range ir.All(f.Body) {
		if loop.Op != ir.Loop {
			continue
		}
		changes := func(v *ir.Value) bool { return f.Order().Encloses(loop, v.Def) && !m.moved.Get(v.Def) }
		test := headTest(loop)
		first := true // nothing before could have failed, or had an effect
		var visit func(region []*ir.Instr)
		visit = func(region []*ir.Instr) {
			for _, in := range region {
				movable := in.Speculable() || in.Op == ir.Load && in.Root != nil && in.Root.Stable || in.Op == ir.Check && first
				switch {
				case movable && !slices.ContainsFunc(in.Args, changes):
					m.move(in, loop)
				case in.Removable():
				case pastTest && in == test:
					m.before[loop] = append(m.before[loop], in)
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
		if i := slices.Index(m.before[loop], test); i >= 0 && !ir.Contains(m.before[loop][i+1:], ir.Load) {
			m.cancel(loop, i)
		}
	}
	return m
}

// liftInvariants moves arithmetic out of all the loops that do not change its operands, even from
// under conditions, but not from code that seldom runs. Loads go as far as hoist would take them.
func liftInvariants(f *analysis.Func) *ir.Func {
	m, sure, depths := newMotion(), certain(f, false), placeTables.Get()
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
