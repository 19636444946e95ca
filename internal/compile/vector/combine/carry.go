package combine

// Demoted values that flow through blocks and loops.

import (
	"cmp"
	"slices"

	"github.com/throng/throng/internal/ir"
)

// findCarried finds the results of blocks and the parameters of loops whose sources will all have 16 bits. It
// assumes that all do which could, and drops those that turn out not to, until the rest bear each other out.
func (d *demoter) findCarried() {
	const maxRounds = 4
	for in := range ir.All(d.f.Body) {
		// The mask of a loop that threads leave at different times is as wide as words.
		if in.Op.HasBody() && !d.f.Uniformity().Partial[in] {
			for _, v := range in.Results {
				if d.isShort(v) {
					d.carried[v] = true
				}
			}
		}
	}
	for round := 0; len(d.carried) > 0; round++ {
		before, fromLoads := len(d.carried), map[*ir.Value]bool{}
		d.predict(fromLoads)
		d.predict(fromLoads) // with what has come round the loops
		for v := range d.carried {
			sources := d.f.Sources()[v]
			if !d.haveAll(fromLoads, sources) || !slices.ContainsFunc(sources, func(s *ir.Value) bool { return fromLoads[s] }) || round == maxRounds {
				delete(d.carried, v)
			}
		}
		if len(d.carried) == before {
			return
		}
	}
}

// predict enters the values that replace would shorten, and for each whether a load has gone into it.
func (d *demoter) predict(fromLoads map[*ir.Value]bool) {
	derive := func(v *ir.Value, from []*ir.Value) {
		fromLoads[v] = fromLoads[v] || slices.ContainsFunc(from, func(a *ir.Value) bool { return fromLoads[a] })
	}
	for in := range ir.All(d.f.Body) {
		switch operands := d.operandsOf(in); {
		case in.Op == ir.Load && d.isPacked(in):
			fromLoads[in.Result()] = true
		case in.Op == ir.Loop, in.Target != nil:
			for i, v := range cmp.Or(in.Target, in).Results {
				if d.carried[v] {
					derive(v, in.Args[i:i+1])
				}
			}
		case operands != nil && d.haveAll(fromLoads, operands):
			derive(in.Result(), operands)
		}
	}
}

func (d *demoter) haveAll(short map[*ir.Value]bool, values []*ir.Value) bool {
	return !slices.ContainsFunc(values, func(v *ir.Value) bool {
		_, has := short[v]
		return !has && !d.f.Uniformity().Of(v).Uniform()
	})
}

func (d *demoter) carries(in *ir.Instr) bool {
	return in != nil && slices.ContainsFunc(in.Results, func(v *ir.Value) bool { return d.carried[v] })
}

// flow returns the copies of what goes into a block's results or a loop's parameters.
func (d *demoter) flow(r *ir.Rewriter, into *ir.Instr, values []*ir.Value) []*ir.Value {
	copies := r.GetAll(values)
	for i, v := range into.Results {
		if d.carried[v] {
			copies[i] = d.shortened(r, values[i])
		}
	}
	return copies
}

func (d *demoter) defineAll(r *ir.Rewriter, in *ir.Instr, copies []*ir.Value) {
	for i, v := range in.Results {
		if d.carried[v] {
			d.define(r, v, copies[i])
		} else {
			r.Set(v, copies[i])
		}
	}
}

// carry copies control flow that such values pass through, and reports whether in is such.
func (d *demoter) carry(r *ir.Rewriter, in *ir.Instr) bool {
	switch {
	case in.Op == ir.Br && d.carries(in.Target):
		r.Jump(in.Target, d.flow(r, in.Target, in.Args))
	case in.Op == ir.Block && d.carries(in):
		types := ir.Types(in.Results)
		for i, v := range in.Results {
			if d.carried[v] {
				types[i] = ir.I16
			}
		}
		d.defineAll(r, in, r.Block(types, func(label *ir.Instr) {
			r.OnBr(in, func(results []*ir.Value) { r.Br(label, results...) })
			r.Region(in.Body)
		}))
	case in.Op == ir.Loop && d.carries(in):
		r.Loop(d.flow(r, in, in.Args), func(params []*ir.Value) []*ir.Value {
			d.defineAll(r, in, params)
			if r.Iteration(in); r.Dead() {
				return params
			}
			return d.flow(r, in, in.Last().Args)
		})
	default:
		return false
	}
	return true
}
