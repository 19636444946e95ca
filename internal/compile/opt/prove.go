package opt

// Proving a kernel's checks for one launch, whose parameters and size are known.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// A Prover tells which of a kernel's checks a launch cannot fail.
type Prover struct {
	// Checks are the kernel's, in order.
	Checks []*ir.Instr
	// Params are the positions of the parameters on which that depends.
	Params []int

	slice *ir.Func // what the checks depend on; their Imm is their position
	facts analysis.Facts
}

// NewProver prepares proofs for launches of f that keep to facts.
func NewProver(f *ir.Func, facts analysis.Facts) *Prover {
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

// Prove reports for each check whether it holds, or is never reached, provided
// that those before it have held.
func (p *Prover) Prove(params []int64, size [3]int) []bool {
	facts := p.facts
	facts.Params = slices.Clone(facts.Params)
	for _, i := range p.Params {
		facts.Params[i] = analysis.Interval{Lo: params[i], Hi: params[i]}
	}
	for axis, n := range size {
		facts.Size[axis] = int64(n)
	}
	return analysis.ProveChecks(p.slice, facts, len(p.Checks))
}
