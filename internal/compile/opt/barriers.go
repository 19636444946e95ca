package opt

// Where a group's threads part and meet again, and so which barriers they all reach.

import (
	"maps"
	"slices"

	"github.com/throng/throng/internal/ir"
)

// A Parting is an if that only some threads of a group may take.
type Parting struct {
	If *ir.Instr
	// Apart is the code that can be reached before all its ways have met again.
	// Each stretch runs to the end of its region.
	Apart [][]*ir.Instr
	// Meeting is the block at whose end they meet, or nil for the kernel's end.
	Meeting *ir.Instr
}

// Partings lists a kernel's, in order. Threads that can only fail do not count.
func Partings(f *ir.Func) []Parting {
	shapes := FindGroupUniformity(f)
	var list []Parting
	var walk func(region []*ir.Instr, around [][]*ir.Instr)
	walk = func(region []*ir.Instr, around [][]*ir.Instr) {
		for i, in := range region {
			if in.Op == ir.If && shapes.Splits(in) && !onlyFails(in.Body) {
				list = append(list, partingAt(region[i:], around))
			}
			if in.Op.HasBody() {
				walk(in.Body, append(around, region[i:]))
			}
		}
	}
	walk(f.Body, nil)
	return list
}

// partingAt follows the ways from the start of rest. Each of around is an
// enclosing instruction, and what follows it.
func partingAt(rest []*ir.Instr, around [][]*ir.Instr) Parting {
	p := Parting{If: rest[0]}
	seen, ahead := map[*ir.Instr]bool{}, map[*ir.Instr]bool{}
	follow := func(region []*ir.Instr) {
		p.Apart = append(p.Apart, region)
		for in := range ir.All(region) {
			seen[in] = true
			if (in.Target != nil || in.Op == ir.Return) && !seen[in.Target] {
				ahead[in.Target] = true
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
	if left := slices.Collect(maps.Keys(ahead)); len(left) == 1 {
		p.Meeting = left[0]
	}
	return p
}

// PartedBarriers returns each barrier that only some threads of a group may
// reach, with an if that parts them.
func PartedBarriers(f *ir.Func) map[*ir.Instr]*ir.Instr {
	parted := map[*ir.Instr]*ir.Instr{}
	for _, p := range Partings(f) {
		for in := range ir.All(slices.Concat(p.Apart...)) {
			if in.Op == ir.Barrier {
				parted[in] = p.If
			}
		}
	}
	return parted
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
