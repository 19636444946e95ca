package opt

// Proving a kernel's checks for one launch, whose parameters and size are known.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// A Prover tells which of a kernel's checks a launch cannot fail.
type Prover struct {
	// Checks are the kernel's, in order.
	Checks []*ir.Instr
	// Params are the positions of the parameters on which that depends.
	Params []int

	slice *ir.Func // what the checks depend on; their Imm is their position
	facts Facts
}

// NewProver prepares proofs for launches of f that keep to facts.
func NewProver(f *ir.Func, facts Facts) *Prover {
	p := &Prover{facts: facts}
	numbers := map[*ir.Instr]int{}
	for in := range ir.All(f.Body) {
		if in.Op == ir.Check {
			numbers[in], p.Checks = len(p.Checks), append(p.Checks, in)
		}
	}
	p.slice = Sweep(ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		switch in.Op {
		case ir.Check:
			r.Emit(ir.Check, nil, ir.Attrs{Imm: int64(numbers[in])}, r.Get(in.Args[0]))
		case ir.Store, ir.Record, ir.Barrier:
		default:
			return false
		}
		return true
	}))
	used := map[*ir.Value]bool{}
	for in := range ir.All(p.slice.Body) {
		for _, a := range in.Args {
			used[a] = true
		}
	}
	for i, param := range p.slice.Params {
		if used[param] && !param.Type.IsFloat() {
			p.Params = append(p.Params, i)
		}
	}
	return p
}

// descents is how deep a nest of loops can be whose bounds depend on each other.
const descents = 3

// Prove reports for each check whether it holds, or is never reached, provided
// that those before it have held.
func (p *Prover) Prove(params []int64, size [3]int) []bool {
	facts := p.facts
	facts.Params = slices.Clone(facts.Params)
	for _, i := range p.Params {
		facts.Params[i] = Interval{params[i], params[i]}
	}
	for axis, n := range size {
		facts.Size[axis] = int64(n)
	}
	pr := &proof{}
	a := findRanges(p.slice, facts, pr)
	// Each pass starts from ranges that hold, so whatever any of them proves is true.
	proved := make([]bool, len(p.Checks))
	for range descents {
		pr.doubted = make([]bool, len(p.Checks))
		a.descend(p.slice)
		for i, doubted := range pr.doubted {
			proved[i] = proved[i] || !doubted
		}
		if len(a.reached) == 0 || !slices.Contains(proved, false) {
			break
		}
	}
	return proved
}

// A proof is what one pass of the range analysis has found.
type proof struct {
	doubted []bool // by check; nil while the ranges are still growing
}

func (a *Ranges) prove(check *ir.Instr) {
	if holds := check.Args[0]; a.proof.doubted != nil && a.here(holds).Lo == 0 {
		a.revisit(holds, 0)
		a.proof.doubted[check.Imm] = a.here(holds).Lo == 0
	}
}

// revisit sharpens a value with what has been learnt of its operands since it was computed.
func (a *Ranges) revisit(v *ir.Value, depth int) {
	const maxDepth = 5
	if v.Def == nil || !v.Def.Speculable() || v.Type.IsFloat() || depth == maxDepth {
		return
	}
	for _, operand := range v.Def.Args {
		a.revisit(operand, depth+1)
	}
	a.sharpen(v, a.transfer(v.Def, 0))
}
