package loops

// While threads are lanes, a loop along their rows gathers each element. Unrolled, it has neighbouring
// ones, which each thread can load together, to be transposed in registers: see combine.Transpose.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// maxUnrolled is the size that a loop may grow to.
const maxUnrolled = 400

// Rows returns the accesses of a loop that unrolling it some times would merge.
func (c *Counted) Rows() (rows []*ir.Instr, times int) {
	if ir.Contains(c.Loop.Body, ir.Loop, ir.Record) || c.MayLeaveEarly() {
		return nil, 0
	}
	size := 0
	for _, in := range c.Loop.Body {
		if len(in.Results) != 1 || !c.IsLinear(in.Result()) {
			size += 1 + ir.Count(in.Body, maxBody)
		}
		if in.Op != ir.Load && in.Op != ir.Store || in.Root.Space == ir.Private {
			continue
		}
		step, _ := c.Step(in.Args[0])
		step = max(step, -step)
		if s := c.f.Uniformity().Of(in.Args[0]); step != 0 && step <= 3*in.AccessSize() && (s.Varying || max(s.Stride, -s.Stride) >= ir.PieceSize) {
			rows, times = append(rows, in), max(times, int(ir.PieceSize/min(step&-step, ir.PieceSize)))
		}
	}
	const word = 4 // which bytes are merged into, short of a piece
	if times > word && size*times > maxUnrolled {
		times = word
	}
	if times < 2 || size*times > maxUnrolled {
		return nil, 0
	}
	return rows, times
}

func unrollRows(f *analysis.Func) *ir.Func {
	found := map[*ir.Instr]*Counted{}
	for in := range ir.All(f.Body) {
		if in.Op != ir.Loop || ir.Contains(in.Body, ir.Loop) {
			continue
		}
		if c := Count(f, in); c != nil {
			rows, times := c.Rows()
			if trips, known := c.Trips(); rows != nil && (!known || trips >= int64(times)) {
				found[in] = c
			}
		}
	}
	if len(found) == 0 {
		return f.Func
	}
	// What is left of a loop of constant length is short, and is unrolled in turn.
	return opt.Clean(ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		if found[in] != nil {
			found[in].unroll(r)
		}
		return found[in] != nil
	}))
}

// unroll runs as many iterations as all the threads have, so they stay in step.
func (c *Counted) unroll(r *ir.Rewriter) {
	_, times := c.Rows()
	start := c.at(r, r.GetAll(c.Loop.Args))
	trips := c.ofAll(start)
	trips = r.OpConst(ir.And, trips, -int64(times))
	var offsets []*ir.Value
	for in := range ir.All(c.Loop.Body) {
		if in.Op.IsAccess() && c.IsLinear(in.Args[0]) {
			offsets = append(offsets, in.Args[0])
			start.now(in.Args[0])
		}
	}
	initial := start.advanced(r.Int(0))
	state := r.Block(ir.Types(initial), func(done *ir.Instr) {
		r.BrIf(r.OpConst(ir.Eq, trips, 0), done, initial...)
		r.Loop(append(slices.Clone(initial), r.Int(0)), func(params []*ir.Value) []*ir.Value {
			state, n := params[:len(initial)], params[len(initial)]
			for i := range int64(times) {
				state = c.iteration(start, state, offsets, r.OpConst(ir.Add, n, i))
			}
			n = r.OpConst(ir.Add, n, int64(times))
			r.BrIf(r.Op(ir.LeS, trips, n), done, state...)
			return append(state, n)
		})
	})
	state = c.withCounters(state, start.advanced(trips))
	start.finish(trips, r.OpConst(ir.Ne, trips, 0), state)
	c.resume(r, state)
}

// ofAll counts the iterations that all threads pass. Only the tests that differ between them take vectors.
func (c *Counted) ofAll(start *position) *ir.Value {
	r := start.Rewriter
	same, own := []*ir.Value{r.Int(maxTrips)}, []*ir.Value(nil)
	limit := func(cond, n *ir.Value) {
		if c.f.Uniformity().Of(cond).Uniform() {
			same = append(same, n)
		} else {
			own = append(own, n)
		}
	}
	for _, t := range c.tests {
		limit(t.cond, start.lasts(t))
	}
	if c.bottom != nil {
		limit(c.bottom.Args[0], start.untilBottom())
	}
	if own != nil {
		fewest := r.OpConst(ir.MaxS, r.OpConst(ir.MinS, start.least(own), maxTrips), 0)
		same = append(same, r.Resize(ir.I64, r.Value(ir.Least, ir.I32, ir.Attrs{}, r.Resize(ir.I32, fewest))))
	}
	return r.OpConst(ir.MaxS, start.least(same), 0)
}

// withCounters returns a state with the counters of another.
func (c *Counted) withCounters(state, other []*ir.Value) []*ir.Value {
	state = slices.Clone(state)
	for _, counter := range c.Counters {
		i := slices.Index(c.Loop.Results, counter.Value)
		state[i] = other[i]
	}
	return state
}

// iteration copies the one that is n from the start. Its offsets are plainly what never changes, plus what is the same for all threads.
func (c *Counted) iteration(start *position, state, offsets []*ir.Value, n *ir.Value) []*ir.Value {
	r, outer := start.Rewriter, start.Visit
	defer func() { r.Visit = outer }()
	r.SetAll(c.Loop.Results, c.withCounters(state, start.advanced(n)))
	r.Visit = func(rest []*ir.Instr) int {
		switch in := rest[0]; {
		case c.IsSettled(in), in.Op == ir.Assume:
		case in.Op.IsAccess() && slices.Contains(offsets, in.Args[0]):
			r.SetAll(in.Results, r.Emit(in.Op, ir.Types(in.Results), in.Attrs, append([]*ir.Value{start.after(in.Args[0], n)}, r.GetAll(in.Args[1:])...)...))
		default:
			return 0
		}
		return 1
	}
	return r.Iteration(c.Loop)
}
