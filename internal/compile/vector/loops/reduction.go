package loops

// What a loop carries from one iteration to the next, besides its counters.

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// A Reduction is something that each lane can work out for its own iterations, to be combined at the end.
//
// If Op is arithmetic, a Reduce gives it a term, or two factors that fit 16 bits. If Op is a comparison it is a
// search: a Reduce gives a bool and a key, and the key becomes the best if both that and the comparison hold.
type Reduction struct {
	Op   ir.Op
	Type ir.Type // of a lane
	// KeyFirst says that a search compares the key with the best, and not the best with the key.
	KeyFirst bool
}

// IsSearch reports whether it gives the best key and the number of its iteration, which is -1 if there is none.
func (r Reduction) IsSearch() bool { return r.Op.IsCompare() }

// Identity returns what Op makes no difference with.
func Identity(b *ir.Builder, op ir.Op, t ir.Type) *ir.Value {
	switch full := analysis.Full(t); op {
	case ir.FAdd:
		return b.Float(t, math.Copysign(0, -1))
	case ir.FMin:
		return b.Float(t, math.Inf(1))
	case ir.FMax:
		return b.Float(t, math.Inf(-1))
	case ir.Mul:
		return b.Const(t, 1)
	case ir.And, ir.MinU:
		return b.Const(t, -1)
	case ir.MinS:
		return b.Const(t, full.Hi)
	case ir.MaxS:
		return b.Const(t, full.Lo)
	}
	return b.Const(t, 0)
}

// Go's min and max of floats take several instructions, for the sake of NaN and -0. These take one each, and tell as much.
var extremesOfBits = []Reduction{{Op: ir.MaxS, Type: ir.I32}, {Op: ir.MaxU, Type: ir.I32}, {Op: ir.MinU, Type: ir.I32}}

// fromExtremes gives the FMin or FMax of some floats, given those.
func fromExtremes(b *ir.Builder, op ir.Op, extremes []*ir.Value) *ir.Value {
	const infinity, negativeInfinity = 0x7f800000, -0x800000
	highest, lowest, nearest := extremes[0], extremes[1], extremes[2] // the second if any is negative, the third if all have one sign
	var bits *ir.Value
	if op == ir.FMax {
		bits = b.Op(ir.Select, b.OpConst(ir.LtS, highest, 0), nearest, highest)
		bits = b.Op(ir.Select, b.OpConst(ir.LeU, lowest, negativeInfinity), bits, lowest)
	} else {
		bits = b.Op(ir.Select, b.OpConst(ir.LtS, lowest, 0), lowest, nearest)
		bits = b.Op(ir.Select, b.OpConst(ir.LeS, highest, infinity), bits, highest)
	}
	return b.Cast(ir.F32, bits)
}

// reductions returns those that lanes work out for a recurrence.
func (r *recurrence) reductions() []Reduction {
	if r.byBits {
		return extremesOfBits
	}
	return []Reduction{r.Reduction}
}

// A recurrence is a Reduction, and the parameters that it stands for.
type recurrence struct {
	Reduction
	param *ir.Value // nil if it only looks for the last iteration in which cond has its truth
	// chain has the values that are the parameter combined with some terms.
	chain map[*ir.Value]bool

	// byBits says that a float32's minimum or maximum is found from the extremesOfBits.
	byBits bool

	// Of a search: its key, what else must hold, and the parameters that take linear values when it finds one.
	key      *ir.Value
	also     []*ir.Value
	cond     test
	payloads []payload
}

type payload struct{ param, value *ir.Value }

func (c *Counted) next(param *ir.Value) *ir.Value {
	return c.Loop.Last().Args[slices.Index(c.Loop.Results, param)]
}

// recurrences returns a parameter that is none, if there is one.
func (c *Counted) recurrences() (all []*recurrence, other *ir.Value) {
	left := slices.DeleteFunc(slices.Clone(c.Loop.Results), func(p *ir.Value) bool {
		return slices.ContainsFunc(c.Counters, func(counter analysis.Induction) bool { return counter.Value == p })
	})
	var payloads []*ir.Value
	for _, p := range left {
		if r := c.reduction(p); r != nil {
			all = append(all, r)
		} else if r := c.search(p); r != nil {
			all = append(all, r)
		} else {
			payloads = append(payloads, p)
		}
	}
	for _, p := range payloads {
		cond, value := update(c.next(p), p)
		if value == nil || !c.IsLinear(value) || !c.isOnlyUsedBy([]*ir.Value{p}, c.next(p).Def) || !c.isOnlyUsedBy([]*ir.Value{c.next(p)}) {
			return nil, p
		}
		i := slices.IndexFunc(all, func(r *recurrence) bool { return r.cond == cond })
		if i < 0 {
			i, all = len(all), append(all, &recurrence{Reduction: Reduction{Op: ir.MaxS, Type: ir.I32}, cond: cond})
		}
		all[i].payloads = append(all[i].payloads, payload{p, value})
	}
	// Only now is it known what may look at the outcome of a search.
	for _, r := range all {
		if r.IsSearch() && !c.isPrivate(r, all) {
			return nil, r.param
		}
	}
	return all, nil
}

// update reads v as a value if a condition has some truth, and else the parameter.
func update(v, param *ir.Value) (cond test, value *ir.Value) {
	switch {
	case v.Op() != ir.Select:
	case v.Arg(2) == param:
		return test{v.Arg(0), true}, v.Arg(1)
	case v.Arg(1) == param:
		return test{v.Arg(0), false}, v.Arg(2)
	}
	return test{}, nil
}

// leaves reports whether an instruction only hands values to the next iteration, or to what follows the loop.
func (c *Counted) leaves(in *ir.Instr) bool {
	return in == c.Loop.Last() || in.Op == ir.Br && !c.f.Order().Encloses(c.Loop, in.Target)
}

// isOnlyUsedBy reports whether nothing in an iteration uses some values but certain instructions.
func (c *Counted) isOnlyUsedBy(values []*ir.Value, users ...*ir.Instr) bool {
	for in := range ir.All(c.Loop.Body) {
		if !c.leaves(in) && !slices.Contains(users, in) && slices.ContainsFunc(in.Args, func(a *ir.Value) bool { return slices.Contains(values, a) }) {
			return false
		}
	}
	return true
}

// reorderable returns the operation by which an instruction combines its ith operand with a term, if the order of those is free.
func reorderable(in *ir.Instr, i int) ir.Op {
	switch op := in.Op; {
	case op.Is(ir.IntBinary) && op.Is(ir.Commutative), op == ir.FMin, op == ir.FMax:
		return op
	case op == ir.Sub && i == 0:
		return ir.Add
	case in.Relaxed && (op == ir.FAdd || op == ir.FSub && i == 0 || op == ir.FMA && i == 2):
		return ir.FAdd
	}
	return ir.Invalid
}

// reduction follows a parameter through an iteration, which may combine it with terms, and choose among the results.
func (c *Counted) reduction(p *ir.Value) *recurrence {
	r := &recurrence{Reduction: Reduction{Type: p.Type}, param: p, chain: map[*ir.Value]bool{p: true}}
	chained := func(v *ir.Value) bool { return r.chain[v] }
	var merged []*ir.Value
	for in := range ir.All(c.Loop.Body) {
		switch i := slices.IndexFunc(in.Args, chained); {
		case i < 0 || c.leaves(in):
		case in.Op == ir.Br:
			for k, a := range in.Args {
				if r.chain[a] {
					r.chain[in.Target.Results[k]], merged = true, append(merged, in.Target.Results[k])
				}
			}
		case in.Op == ir.Select && i == 1 && r.chain[in.Args[2]]:
			r.chain[in.Result()] = true
		case reorderable(in, i) == ir.Invalid || r.Op != ir.Invalid && r.Op != reorderable(in, i) || slices.ContainsFunc(in.Args[i+1:], chained):
			return nil
		default:
			r.Op, r.chain[in.Result()] = reorderable(in, i), true
		}
	}
	for _, v := range merged {
		if slices.ContainsFunc(c.f.Sources()[v], func(source *ir.Value) bool { return !r.chain[source] }) {
			return nil
		}
	}
	if r.Op == ir.Invalid || !r.chain[c.next(p)] {
		return nil
	}
	if r.Type == ir.Bool {
		r.Type = ir.I32
	}
	r.byBits = r.Type == ir.F32 && r.Op != ir.FAdd
	return r
}

// search recognises if key > best { best = key }, and its like.
func (c *Counted) search(best *ir.Value) *recurrence {
	next := c.next(best)
	cond, key := update(next, best)
	if next.Op().Is(ir.Extreme) && slices.Contains(next.Def.Args, best) {
		// The builder has made that of the select, so the comparison is for others.
		key = next.Arg(1 - slices.Index(next.Def.Args, best))
		for in := range ir.All(c.Loop.Body) {
			if in.Op.Is(ir.Ordering) && in.Op.Is(ir.Unsigned) == next.Op().Is(ir.Unsigned) && slices.Contains(in.Args, best) && slices.Contains(in.Args, key) {
				cond = test{in.Result(), (in.Args[0] == best) == (next.Op().WithSign() == ir.MaxS)}
			}
		}
	}
	if key == nil || key == best || cond.cond == nil {
		return nil
	}
	r := &recurrence{Reduction: Reduction{Type: best.Type}, param: best, key: key, cond: cond, chain: map[*ir.Value]bool{best: true, next: true}}
	const maxParts = 8
	for parts := []*ir.Value{cond.cond}; len(parts) > 0 && len(r.chain) < maxParts; parts = parts[1:] {
		switch v := parts[0]; {
		case v.Op() == ir.And && cond.truth || v.Op() == ir.Or && !cond.truth:
			r.chain[v], parts = true, append(parts, v.Def.Args...)
		case r.Op != ir.Invalid || !v.Op().IsCompare() || !slices.Contains(v.Def.Args, best) || !slices.Contains(v.Def.Args, key):
			r.also = append(r.also, v)
		case cond.truth && (v.Op().Is(ir.Ordering) || v.Op() == ir.FLt || v.Op() == ir.FLe):
			r.chain[v], r.Op, r.KeyFirst = true, v.Op(), v.Arg(0) == key
		case v.Op().Is(ir.Ordering):
			r.chain[v], r.Op, r.KeyFirst = true, v.Op().Negated(), v.Arg(1) == key
		default:
			return nil
		}
	}
	if r.Op == ir.Invalid || len(r.chain) >= maxParts {
		return nil
	}
	return r
}

// isPrivate reports whether only a search and its payloads depend on what it has found so far.
func (c *Counted) isPrivate(r *recurrence, all []*recurrence) bool {
	var values []*ir.Value
	var users []*ir.Instr
	for v := range r.chain {
		values, users = append(values, v), append(users, v.Def)
	}
	for _, p := range r.payloads {
		users = append(users, c.next(p.param).Def)
	}
	depends := func(v *ir.Value) bool { return r.chain[v] }
	return c.isOnlyUsedBy(values, users...) && !depends(r.key) && !slices.ContainsFunc(r.also, depends) &&
		!slices.ContainsFunc(all, func(other *recurrence) bool {
			return other != r && (depends(other.key) || slices.ContainsFunc(other.also, depends))
		})
}
