package opt

// Simplify's rules for ifs.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// maxSpeculated is about what testing a lane mask and branching on it costs.
const maxSpeculated = 12

// speculationCost estimates the time of an instruction that may not be needed.
func speculationCost(in *ir.Instr) int {
	switch {
	case !in.Speculable():
		return maxSpeculated + 1
	case in.Op == ir.FDiv || in.Op == ir.Sqrt || in.Op.Is(ir.Division):
		return 8
	case in.Op == ir.Bitcast:
		return 0
	}
	return 1
}

// ifsToSelects replaces the end of a region with selects, if every way through
// it does cheap arithmetic and then leaves the same block.
func ifsToSelects(r *ir.Rewriter, rest []*ir.Instr) int {
	if !endsInBr(rest) {
		return 0
	}
	target, cost := rest[len(rest)-1].Target, 0
	var cheap func(region []*ir.Instr) bool
	cheap = func(region []*ir.Instr) bool {
		for _, in := range region {
			switch in.Op {
			case ir.Br:
				return in.Target == target
			case ir.If:
				cost++
				if !cheap(in.Body) {
					return false
				}
			default:
				cost += speculationCost(in)
			}
			if cost > maxSpeculated {
				break
			}
		}
		return false
	}
	if !cheap(rest) {
		return 0
	}
	r.Jump(target, flatten(r, rest))
	return len(rest)
}

// flatten computes all of a region, and returns what it would have branched with.
func flatten(r *ir.Rewriter, region []*ir.Instr) []*ir.Value {
	in := region[0]
	r.Locate(in)
	switch in.Op {
	case ir.Br:
		return r.GetAll(in.Args)
	case ir.If:
		taken, results := flatten(r, in.Body), flatten(r, region[1:])
		r.Locate(in)
		for i := range results {
			results[i] = r.Op(ir.Select, r.Get(in.Args[0]), taken[i], results[i])
		}
		return results
	}
	r.Copy(in)
	return flatten(r, region[1:])
}

// mergeIfs joins neighbouring ifs that only make the same branch, which is
// what && and || leave.
func mergeIfs(r *ir.Rewriter, rest []*ir.Instr) int {
	br := rest[0].Body[0]
	if br.Op != ir.Br {
		return 0
	}
	end, cost := 0, 0
	for i := 1; i < len(rest) && cost <= maxSpeculated; i++ {
		if in := rest[i]; in.Op == ir.If && sameBranch(in.Body[0], br) {
			end = i + 1
		} else {
			cost += speculationCost(in)
		}
	}
	if end == 0 {
		return 0
	}
	taken := r.Bool(false)
	for _, in := range rest[:end] {
		r.Locate(in)
		if in.Op == ir.If {
			taken = r.Op(ir.Or, taken, r.Get(in.Args[0]))
		} else {
			r.Copy(in)
		}
	}
	r.If(taken, func() { r.Copy(br) })
	return end
}

func sameBranch(a, b *ir.Instr) bool {
	return a.Op == ir.Br && a.Target == b.Target && slices.EqualFunc(a.Args, b.Args, func(x, y *ir.Value) bool {
		return x == y || x.IsConst && y.Is(x.Bits)
	})
}
