package loops

// Building what is known of a loop at the start of an iteration.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// A position is the start of some iteration, in a function that is being built.
type position struct {
	*Counted
	*ir.Rewriter
	outside func(*ir.Value) *ir.Value // copies what the loop does not define
	values  map[*ir.Value]*ir.Value
}

// at returns the position at which the loop's parameters have some values.
func (c *Counted) at(r *ir.Rewriter, params []*ir.Value) *position {
	p := &position{c, r, r.Get, map[*ir.Value]*ir.Value{}}
	for i, v := range params {
		p.values[c.Loop.Results[i]] = v
	}
	return p
}

// now computes a linear value, or gives a parameter.
func (p *position) now(v *ir.Value) *ir.Value {
	if p.values[v] == nil && !p.Inside(v) {
		p.values[v] = p.outside(v)
	} else if p.values[v] == nil {
		args := make([]*ir.Value, len(v.Def.Args))
		for i, a := range v.Def.Args {
			args[i] = p.now(a)
		}
		p.values[v] = p.Value(v.Op(), v.Type, v.Def.Attrs, args...)
	}
	return p.values[v]
}

// after computes a linear value as it is n iterations on.
func (p *position) after(v, n *ir.Value) *ir.Value {
	step, _ := p.Step(v)
	if step == 0 {
		return p.now(v)
	}
	return p.Op(ir.Add, p.now(v), p.OpConst(ir.Mul, p.Resize(v.Type, n), step))
}

// advanced returns the parameters, with the counters as they are n iterations on.
func (p *position) advanced(n *ir.Value) []*ir.Value {
	loop := p.Evolution.Loop
	params := make([]*ir.Value, len(loop.Results))
	for i, v := range loop.Results {
		params[i] = p.values[v]
	}
	for _, counter := range p.Counters {
		moved := p.Op(ir.Mul, p.Resize(counter.Value.Type, n), p.now(counter.Step))
		params[slices.Index(loop.Results, counter.Value)] = p.Op(ir.Add, p.now(counter.Value), moved)
	}
	return params
}

// maxTrips is the most iterations that are counted at once, so that their numbers fit 32 bits with room to spare.
const maxTrips = 1<<24 - 1

// lasting returns how many iterations from here pass the tests of exits, and of checks too if asked. It may be negative.
func (p *position) lasting(checked bool) *ir.Value {
	var counts []*ir.Value
	for _, t := range p.tests {
		if checked || !t.truth {
			counts = append(counts, p.lasts(t))
		}
	}
	if p.bottom != nil {
		counts = append(counts, p.untilBottom())
	}
	return p.least(counts)
}

func (p *position) least(counts []*ir.Value) *ir.Value {
	if len(counts) == 0 {
		return p.Int(maxTrips)
	}
	n := counts[0]
	for _, count := range counts[1:] {
		n = p.Op(ir.MinS, n, count)
	}
	return n
}

func (p *position) untilBottom() *ir.Value {
	return p.OpConst(ir.Add, p.lasts(test{p.bottom.Args[0], false}), 1)
}

// moderate integers can be subtracted, and moved by any count, without wrapping.
var moderate = analysis.Interval{Lo: -1 << 61, Hi: 1 << 61}

// lasts returns for how many iterations a test is passed. That may be too few where it is absurdly many, or none.
func (p *position) lasts(t test) *ir.Value {
	holds := p.Op(ir.Eq, p.now(t.cond), p.Bool(t.truth))
	if p.IsInvariant(t.cond) {
		return p.Op(ir.Select, holds, p.Int(maxTrips), p.Int(0))
	}
	op, x, y := t.cond.Op(), t.cond.Arg(0), t.cond.Arg(1)
	if !t.truth {
		op, x, y = op.Negated(), y, x
	}
	xStep, _ := p.Step(x)
	yStep, _ := p.Step(y)
	low, high, step := p.Range(x), p.Range(y), max(xStep, -xStep, yStep, -yStep)
	gap := int64(0)
	if op.WithSign() == ir.LtS {
		gap = 1
	}
	// Either x and y meet, or one of them wraps.
	full := analysis.Full(x.Type)
	if op.Is(ir.Unsigned) {
		full = analysis.Interval{Hi: -1}
	}
	var room *ir.Value
	switch meet := yStep <= 0 && xStep >= 0; {
	case meet && step == 1 && low.In(moderate) && high.In(moderate) && (low.Lo >= 0 || !op.Is(ir.Unsigned)):
		return p.OpConst(ir.Add, p.Op(ir.Sub, p.Resize(ir.I64, p.now(y)), p.Resize(ir.I64, p.now(x))), 1-gap)
	case meet && step == 1 && low.Lo >= 0 && gap == 1:
		return p.Op(ir.Sub, p.OpConst(ir.MinS, p.OpConst(ir.MaxS, p.Resize(ir.I64, p.now(y)), 0), moderate.Hi), p.Resize(ir.I64, p.now(x)))
	case meet:
		room = p.OpConst(ir.Sub, p.Op(ir.Sub, p.now(y), p.now(x)), gap)
	case x.Type == ir.I64 && low.Union(high).In(moderate) && (yStep > 0 && high.Lo >= 0 || !op.Is(ir.Unsigned)):
		return p.Op(ir.Select, holds, p.Int(maxTrips), p.Int(0))
	case yStep > 0:
		room = p.Op(ir.Sub, p.Const(y.Type, full.Hi), p.now(y))
	default:
		room = p.OpConst(ir.Sub, p.now(x), full.Lo)
	}
	return p.Op(ir.Select, holds, p.stepsIn(room, step), p.Int(0))
}

// stepsIn returns how many multiples of a step, 0 included, are within a distance that has no sign.
func (p *position) stepsIn(room *ir.Value, step int64) *ir.Value {
	if room.Type == ir.I32 {
		room = p.Convert(ir.ZExt, ir.I64, room)
	}
	return p.OpConst(ir.Add, p.OpConst(ir.DivU, p.OpConst(ir.MinU, room, maxTrips*step), step), 1)
}

// finish leaves the loop if it has run n iterations, which have left the parameters in some state, and the last would have left at the bottom.
func (p *position) finish(n, ran *ir.Value, state []*ir.Value) {
	if p.bottom == nil {
		return
	}
	last := p.OpConst(ir.Sub, n, 1)
	cond := p.bottom.Args[0]
	left := p.now(cond)
	if !p.IsInvariant(cond) {
		left = p.Op(cond.Op(), p.after(cond.Arg(0), last), p.after(cond.Arg(1), last))
	}
	p.If(p.Op(ir.And, ran, left), func() {
		var results []*ir.Value
		for _, v := range p.bottom.Last().Args {
			if i := slices.Index(p.Evolution.Loop.Last().Args, v); i >= 0 {
				results = append(results, state[i])
			} else {
				results = append(results, p.after(v, last))
			}
		}
		p.Jump(p.bottom.Last().Target, results)
	})
}
