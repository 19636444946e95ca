package loops

// Calling an outlined loop from the loop itself.

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/ir"
)

// A Call is how an outlined loop is used.
//
// Its operands are a count of iterations, the body's parameters, and the best key so far of each search. Its results
// are how many of those it has run, from the first, and then the results of the reductions for those.
type Call struct {
	*Outlined
	// Lanes is the most iterations that run together, and Fewest as many as are worth a call.
	Lanes, Fewest int
	// Whole says that it always runs all that it is given.
	Whole bool
	// Patience is how many iterations to run one by one, after a call that has stopped short.
	Patience int
}

// MakeCalls has each of some loops call its outlined form, whenever it has enough iterations to go.
func MakeCalls(f *ir.Func, calls map[*ir.Instr]Call) *ir.Func {
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		c, ok := calls[in]
		if ok {
			c.make(r)
		}
		return ok
	})
}

func (c Call) make(r *ir.Rewriter) {
	initial := r.GetAll(c.Loop.Args)
	if trips, known := c.Trips(); known && c.Whole && trips <= c.Facts.Size[0] && trips < maxTrips {
		// The first iteration of what is left mostly folds away, and the loop with it.
		state, _ := c.run(c.at(r, initial), r.Int(1))
		r.SetAll(c.Loop.Results, state)
		c.resume(r, r.Iteration(c.Loop))
		return
	}
	r.Loop(append(initial, r.Int(0)), func(params []*ir.Value) []*ir.Value {
		state, wait := params[:len(initial)], params[len(initial)]
		next := r.Block(ir.Types(params), func(done *ir.Instr) {
			r.BrIf(r.Op(ir.LtS, r.Int(0), wait), done, append(slices.Clone(state), r.OpConst(ir.Sub, wait, 1))...)
			state, wait := c.run(c.at(r, state), r.Int(int64(c.Fewest)))
			r.Br(done, append(state, wait)...)
		})
		r.SetAll(c.Loop.Results, next)
		return append(r.Iteration(c.Loop), next[len(initial)])
	})
}

// run gives the parameters after a call, if that is worth making, and how many iterations to wait before the next.
func (c Call) run(p *position, fewest *ir.Value) (state []*ir.Value, wait *ir.Value) {
	before, trips := p.advanced(p.Int(0)), c.trips(p)
	results := p.Block(append(ir.Types(before), ir.I64), func(done *ir.Instr) {
		p.BrIf(p.Op(ir.LtS, trips, fewest), done, append(slices.Clone(before), p.Int(math.MaxInt64))...)
		args, types := []*ir.Value{trips}, []ir.Type{ir.I64}
		for _, v := range c.inputs {
			args = append(args, p.now(v))
		}
		for _, rec := range c.recurrences {
			if rec.IsSearch() {
				args = append(args, p.now(rec.param))
			}
		}
		for _, reduction := range c.Reductions {
			if types = append(types, reduction.Type); reduction.IsSearch() {
				types = append(types, ir.I32)
			}
		}
		results := p.Emit(ir.Call, types, ir.Attrs{Sym: c.Body.Name}, args...)
		if c.Facts.Interruptible {
			p.Emit(ir.Poll, nil, ir.Attrs{})
		}
		n := trips
		if !c.Whole {
			n = results[0]
			p.BrIf(p.Op(ir.LeS, n, p.Int(0)), done, append(slices.Clone(before), p.Int(int64(max(c.Patience, 1))))...)
		}
		state := c.combined(p, n, results[1:])
		p.finish(n, p.Bool(true), state)
		p.Br(done, append(state, p.Int(int64(c.Patience)))...)
	})
	return results[:len(before):len(before)], results[len(before)]
}

// trips counts the iterations that may run.
func (c Call) trips(p *position) *ir.Value {
	n := p.OpConst(ir.MinS, p.lasting(true), c.Facts.Size[0])
	for _, d := range c.dependences {
		n = p.Op(ir.Select, d.allows(p, c.Lanes), n, p.Int(0))
	}
	if !c.speculates() {
		return n
	}
	// Checks have been dropped that hold while the counters keep to their ranges, and a lane does not wait to see that they do.
	for _, counter := range c.Counters {
		bounds, step := c.f.Ranges().Of(counter.Value), counter.Stride()
		room := p.Op(ir.Sub, p.Const(counter.Value.Type, bounds.Hi), p.now(counter.Value))
		if step < 0 {
			room = p.OpConst(ir.Sub, p.now(counter.Value), bounds.Lo)
		}
		if step > 0 && bounds.Hi < moderate.Hi || step < 0 && bounds.Lo > moderate.Lo {
			n = p.Op(ir.MinS, n, p.stepsIn(room, max(step, -step)))
		}
	}
	return n
}

// combined returns the parameters after n iterations, which have given some results.
func (c Call) combined(p *position, n *ir.Value, results []*ir.Value) []*ir.Value {
	state := p.advanced(n)
	set := func(param, v *ir.Value) { state[slices.Index(c.Loop.Results, param)] = v }
	for _, rec := range c.recurrences {
		result := results[0]
		if rec.byBits {
			result = fromExtremes(p.Builder, rec.Op, results)
		}
		switch results = results[len(rec.reductions()):]; {
		case rec.IsSearch():
			set(rec.param, result)
			result, results = results[0], results[1:]
		case rec.param == nil:
		case rec.param.Type == ir.Bool:
			set(rec.param, p.Op(rec.Op, p.now(rec.param), p.OpConst(ir.Ne, result, 0)))
		default:
			set(rec.param, p.Op(rec.Op, p.now(rec.param), p.Resize(rec.param.Type, result)))
		}
		for _, load := range rec.payloads {
			set(load.param, p.Op(ir.Select, p.OpConst(ir.LtS, result, 0), p.now(load.param), p.after(load.value, result)))
		}
	}
	return state
}
