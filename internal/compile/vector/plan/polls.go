package plan

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

var pollsPass = opt.Step("polls", addPolls)

// maxUnpolled is how many operations a thread may run between polls. Even if each is
// a gather for 64 lanes, they take about ten milliseconds.
const maxUnpolled = 1 << 18

// addPolls has a gang look for an interrupt at its end, and in each loop that is not known to be short.
func addPolls(f *analysis.Func) *ir.Func {
	polled := map[*ir.Instr]bool{}
	var work func(region []*ir.Instr) float64
	work = func(region []*ir.Instr) (operations float64) {
		for _, in := range region {
			inside := 1 + work(in.Body)
			if in.Op == ir.Loop {
				if polled[in] = operations+inside*f.MaxTrips(in) > maxUnpolled; !polled[in] {
					inside *= f.MaxTrips(in)
				}
			} else if in.Op.HasBody() && operations+inside > maxUnpolled {
				for loop := range ir.All(in.Body) {
					polled[loop] = true
				}
				inside = 0
			}
			operations += inside
		}
		return operations
	}
	work(f.Body)
	return ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		switch {
		case in.Op == ir.Return:
			r.Emit(ir.Poll, nil, ir.Attrs{})
		case in.Op == ir.Loop && polled[in]:
			r.Loop(r.GetAll(in.Args), func(params []*ir.Value) []*ir.Value {
				r.SetAll(in.Results, params)
				next := r.Iteration(in)
				r.Emit(ir.Poll, nil, ir.Attrs{})
				return next
			})
			return true
		}
		return false
	})
}
