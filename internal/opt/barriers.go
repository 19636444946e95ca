package opt

// Which barriers all of a group's threads reach.

import "github.com/throng/throng/internal/ir"

// PartedBarriers returns each barrier that only some threads of a group may
// reach, with an if that parts them: one from which the barrier can be reached
// before all its ways have met again.
func PartedBarriers(f *ir.Func) map[*ir.Instr]*ir.Instr {
	shapes, parted := FindGroupUniformity(f), map[*ir.Instr]*ir.Instr{}
	var walk func(region []*ir.Instr, around [][]*ir.Instr)
	walk = func(region []*ir.Instr, around [][]*ir.Instr) {
		for i, in := range region {
			if in.Op == ir.If && shapes.Splits(in) && !onlyFails(in.Body) {
				for _, barrier := range barriersApart(region[i:], around) {
					parted[barrier] = in
				}
			}
			if in.Op.HasBody() {
				walk(in.Body, append(around, region[i:]))
			}
		}
	}
	walk(f.Body, nil)
	return parted
}

// barriersApart returns the barriers from the start of rest to where all ways
// from it meet. Each of around is an enclosing instruction, and what follows it.
func barriersApart(rest []*ir.Instr, around [][]*ir.Instr) (barriers []*ir.Instr) {
	seen, ahead := map[*ir.Instr]bool{}, map[*ir.Instr]bool{}
	follow := func(region []*ir.Instr) {
		for in := range ir.All(region) {
			seen[in] = true
			switch in.Op {
			case ir.Barrier:
				barriers = append(barriers, in)
			case ir.Br, ir.Continue, ir.Return:
				if !seen[in.Target] {
					ahead[in.Target] = true
				}
			}
		}
	}
	follow(rest)
	for k := len(around) - 1; k >= 0 && len(ahead) > 1; k-- {
		if outer := around[k][0]; ahead[outer] {
			delete(ahead, outer)
			if outer.Op == ir.Loop {
				follow(around[k][:1])
			} else {
				follow(around[k][1:])
			}
		}
	}
	return barriers
}

// SideFailures moves code that can only fail into the branch that leads to it.
// Where it came after instead, all that follows an assertion would seem to be
// reached by only some threads, though those that are missing end the launch.
func SideFailures(f *ir.Func) *ir.Func {
	return ir.Rewrite(f, func(r *ir.Rewriter, rest []*ir.Instr) int {
		in, after := rest[0], rest[1:]
		if in.Op != ir.If && in.Op != ir.Block || !onlyFails(after) || onlyFails(in.Body) {
			return 0
		}
		if in.Op == ir.If {
			r.If(r.Op(ir.Not, r.Get(in.Args[0])), func() { r.Region(after) })
		} else {
			r.OnBr(in, func(results []*ir.Value) {
				r.SetAll(in.Results, results)
				r.Region(after)
			})
		}
		r.Region(in.Body)
		return len(rest)
	})
}

// onlyFails reports whether a thread fails in a region, without meeting its group first.
func onlyFails(region []*ir.Instr) bool {
	if len(region) == 0 || region[len(region)-1].Op != ir.Unreachable {
		return false
	}
	inside := map[*ir.Instr]bool{}
	for in := range ir.All(region) {
		inside[in] = true
		if in.Op == ir.Br && !inside[in.Target] || in.Op == ir.Return || in.Op == ir.Barrier || in.Op == ir.Share {
			return false
		}
	}
	return true
}
