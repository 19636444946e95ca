package simd

// Much of what differs between threads in general is the same across nearly
// every gang: whether x is at a border, which row i/w is in. Until a gang has
// had an effect it can be given up and run again, so the wide version assumes
// such things behind guards. Clamped and wrapped indices then stay consecutive.

import (
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/opt"
)

// minDivisor is the least constant whose multiples few gangs straddle.
const minDivisor = 256

type speculator struct {
	*opt.Uniformity
	ranges *opt.Ranges
	// For instructions before which no thread has had an effect: the loop
	// that they are in, or the function's.
	fresh   map[*ir.Instr]*ir.Instr
	loopOf  map[*ir.Value]*ir.Instr
	steers  map[*ir.Value]bool // decides a check or a loop's end
	changed bool
}

func speculate(f *ir.Func, facts opt.Facts) *ir.Func {
	const maxRounds = 8 // each makes values consecutive that the next can use
	for range maxRounds {
		s := &speculator{
			Uniformity: opt.FindUniformity(f), ranges: opt.FindRanges(f, facts),
			fresh: map[*ir.Instr]*ir.Instr{}, loopOf: map[*ir.Value]*ir.Instr{}, steers: map[*ir.Value]bool{},
		}
		s.survey(f.Body, &ir.Instr{}, map[*ir.Instr]bool{}, true)
		if f = opt.Run(f, func(f *ir.Func) *ir.Func { return ir.Replace(f, s.replace) }, opt.Sweep); !s.changed {
			break
		}
	}
	return f
}

func hasEffect(region []*ir.Instr) bool {
	for in := range ir.All(region) {
		if isEffect(in) {
			return true
		}
	}
	return false
}

// isEffect leaves out a panic's record: the launch ends before any guard.
func isEffect(in *ir.Instr) bool {
	return in.Op.IsWrite() && in.Root.Space == ir.Global || in.Op == ir.Record && !in.Args[0].Is(int64(ir.Panics))
}

// survey fills in the maps for a region of a loop, whose own blocks are inner.
func (s *speculator) survey(region []*ir.Instr, loop *ir.Instr, inner map[*ir.Instr]bool, fresh bool) {
	for _, in := range region {
		if fresh {
			s.fresh[in] = loop
		}
		for _, r := range in.Results {
			s.loopOf[r] = loop
		}
		switch in.Op {
		case ir.Loop:
			for _, p := range in.Results {
				s.loopOf[p] = in
			}
			s.survey(in.Body, in, map[*ir.Instr]bool{}, fresh && !hasEffect(in.Body))
		case ir.Block:
			inner[in] = true
			s.survey(in.Body, loop, inner, fresh)
			fresh = fresh && !hasEffect(in.Body)
		case ir.If:
			s.survey(in.Body, loop, inner, fresh)
			fresh = fresh && (!s.Splits(in) || !hasEffect(in.Body))
			if last := in.Last(); loop.Op == ir.Loop && last.Op == ir.Br && !inner[last.Target] {
				s.steer(in.Args[0])
			}
		case ir.Check, ir.Guard:
			s.steer(in.Args[0])
		}
		// A panic's record must not be sent twice either.
		fresh = fresh && !isEffect(in) && (in.Op != ir.Record)
	}
}

func (s *speculator) steer(c *ir.Value) {
	if op := c.Op(); !s.steers[c] && (op == ir.And || op == ir.Or || op == ir.Not) {
		for _, a := range c.Def.Args {
			s.steer(a)
		}
	}
	s.steers[c] = true
}

func lane(r *ir.Rewriter, s *opt.Uniformity, v *ir.Value, which int64) *ir.Value {
	if s.Of(v).Uniform() {
		return r.Get(v)
	}
	return r.Value(ir.Lane, v.Type, ir.Attrs{Imm: which}, r.Get(v))
}

func guard(r *ir.Rewriter, holds *ir.Value) { r.Emit(ir.Guard, nil, ir.Attrs{}, holds) }

func (s *speculator) replace(r *ir.Rewriter, in *ir.Instr) bool {
	if in.Op == ir.Check || in.Op == ir.Guard {
		return s.check(r, in)
	}
	if s.fresh[in] == nil || len(in.Results) != 1 || !s.Of(in.Result()).Varying {
		return false
	}
	var v *ir.Value
	switch op := in.Op; {
	case op >= ir.Eq && op <= ir.LeU:
		v = s.compare(r, in)
	case op == ir.MinS || op == ir.MaxS:
		v = s.clamp(r, in)
	case op == ir.Select:
		v = s.choice(r, in)
	case op >= ir.DivS && op <= ir.RemU, op == ir.ShrU, op == ir.And:
		v = s.divide(r, in)
	case op == ir.FToS && in.Result().Type == ir.I64:
		x := r.Get(in.Args[0])
		guard(r, r.Op(ir.FLt, r.Op(ir.FAbs, x), r.Float(x.Type, 1<<31)))
		v = r.Convert(ir.SExt, ir.I64, r.Convert(ir.FToS, ir.I32, x))
	}
	if v != nil {
		r.Set(in.Result(), v)
		s.changed = true
	}
	return v != nil
}

// check tests a consecutive index at its ends only, and leaves the report of
// any failure to the general version while that is possible.
func (s *speculator) check(r *ir.Rewriter, in *ir.Instr) bool {
	c, canGiveUp := in.Args[0], in.Op == ir.Guard || s.fresh[in] != nil
	// A length is never negative, so nothing between two good ends has wrapped.
	atEnds := in.Fault().IsBounds() && (c.Op() == ir.LtU || c.Op() == ir.LeU) &&
		s.Of(c).Varying && !s.Of(c.Arg(0)).Varying && !s.Of(c.Arg(1)).Varying
	switch {
	case atEnds:
		for end := range int64(2) {
			args := []*ir.Value{r.Op(c.Op(), lane(r, s.Uniformity, c.Arg(0), end), lane(r, s.Uniformity, c.Arg(1), end))}
			if canGiveUp {
				guard(r, args[0])
			} else {
				r.Emit(ir.Check, nil, in.Attrs, append(args, r.GetAll(in.Args[1:])...)...)
			}
		}
	case canGiveUp:
		r.Emit(ir.Guard, nil, ir.Attrs{Imm: int64(in.Fault())}, r.Get(c))
	default:
		return false
	}
	return true
}

// steady reports whether an instruction has one consecutive operand that cannot
// wrap within a gang and one uniform one, and returns them.
func (s *speculator) steady(in *ir.Instr) (affine, uniform *ir.Value, ok bool) {
	affine, uniform = in.Args[0], in.Args[1]
	bounds, other := s.ranges.Operands(in)
	if s.Of(affine).Uniform() {
		affine, uniform, bounds = uniform, affine, other
	}
	half := opt.Full(affine.Type).Hi / 2
	if !s.Of(affine).Affine() || !s.Of(uniform).Uniform() || !bounds.In(opt.Interval{Lo: -half, Hi: half}) {
		return nil, nil, false
	}
	// A value that a loop sweeps past the threads, as j in j < i, meets every gang.
	loop := s.fresh[in]
	return affine, uniform, loop.Op != ir.Loop || !s.varies(uniform, 0)
}

// varies reports whether a uniform value may change from one iteration of a loop to the next.
func (s *speculator) varies(v *ir.Value, depth int) bool {
	if v.Def == nil || s.loopOf[v].Op != ir.Loop {
		return false
	}
	if !v.Def.Speculable() || depth > 4 {
		return true
	}
	for _, a := range v.Def.Args {
		if s.varies(a, depth+1) {
			return true
		}
	}
	return false
}

// ends returns the least and greatest of a consecutive value.
func (s *speculator) ends(r *ir.Rewriter, v *ir.Value) (least, greatest *ir.Value) {
	least, greatest = lane(r, s.Uniformity, v, 0), lane(r, s.Uniformity, v, 1)
	if s.Of(v).Stride < 0 {
		return greatest, least
	}
	return least, greatest
}

func (s *speculator) compare(r *ir.Rewriter, in *ir.Instr) *ir.Value {
	affine, uniform, ok := s.steady(in)
	if !ok || s.steers[in.Result()] {
		return nil
	}
	least, greatest := s.ends(r, affine)
	u := r.Get(uniform)
	if in.Op == ir.Eq || in.Op == ir.Ne {
		guard(r, r.Op(ir.Or, r.Op(ir.LtS, u, least), r.Op(ir.LtS, greatest, u)))
		return r.Bool(in.Op == ir.Ne)
	}
	at := func(x *ir.Value) *ir.Value {
		if affine == in.Args[0] {
			return r.Op(in.Op, x, u)
		}
		return r.Op(in.Op, u, x)
	}
	if in.Op == ir.LtU || in.Op == ir.LeU {
		guard(r, r.Op(ir.LeS, r.Const(u.Type, 0), least))
	}
	first := at(least)
	guard(r, r.Op(ir.Eq, first, at(greatest)))
	return first
}

func (s *speculator) clamp(r *ir.Rewriter, in *ir.Instr) *ir.Value {
	affine, uniform, ok := s.steady(in)
	if !ok {
		return nil
	}
	if least, greatest := s.ends(r, affine); in.Op == ir.MinS {
		guard(r, r.Op(ir.LeS, greatest, r.Get(uniform)))
	} else {
		guard(r, r.Op(ir.LeS, r.Get(uniform), least))
	}
	return r.Get(affine)
}

// choice expects a clamp that is written with if to choose its consecutive side.
func (s *speculator) choice(r *ir.Rewriter, in *ir.Instr) *ir.Value {
	c, x, y := in.Args[0], in.Args[1], in.Args[2]
	if !s.Of(c).Uniform() || !isSpeculated(c, 0) || s.Of(x).Varying || s.Of(y).Varying {
		return nil
	}
	// Of a reflected index and a plain one, expect the plain one.
	if s.Of(x).Stride != 0 && (s.Of(y).Stride == 0 || s.Of(x).Stride > s.Of(y).Stride) {
		guard(r, r.Get(c))
		return r.Get(x)
	}
	guard(r, r.Op(ir.Not, r.Get(c)))
	return r.Get(y)
}

func isSpeculated(c *ir.Value, depth int) bool {
	if c.Op() == ir.Lane {
		return true
	}
	if c.Def == nil || !c.Def.Speculable() || depth > 3 {
		return false
	}
	for _, a := range c.Def.Args {
		if isSpeculated(a, depth+1) {
			return true
		}
	}
	return false
}

// divide expects a gang to have one quotient, as it has of i/w unless it ends a row.
func (s *speculator) divide(r *ir.Rewriter, in *ir.Instr) *ir.Value {
	x, divisor, ok := s.steady(in)
	if !ok || x != in.Args[0] {
		return nil
	}
	d, remainder := r.Get(divisor), in.Op == ir.RemS || in.Op == ir.RemU || in.Op == ir.And
	switch {
	case in.Op == ir.ShrU && d.IsConst && d.Unsigned() < 30:
		d = r.Const(d.Type, 1<<d.Bits)
	case in.Op == ir.And && d.IsConst && d.Bits&(d.Bits+1) == 0:
		d = r.Const(d.Type, d.Bits+1)
	case in.Op == ir.ShrU || in.Op == ir.And:
		return nil
	}
	if d.IsConst && d.Bits < minDivisor*max(s.Of(x).Stride, -s.Of(x).Stride) {
		return nil
	}
	least, greatest := s.ends(r, x)
	zero := r.Const(d.Type, 0)
	guard(r, r.Op(ir.And, r.Op(ir.LeS, zero, least), r.Op(ir.LtS, zero, d)))
	quotient := r.Op(ir.DivU, least, d)
	start := r.Op(ir.Mul, quotient, d)
	guard(r, r.Op(ir.LtS, r.Op(ir.Sub, greatest, start), d))
	if remainder {
		return r.Op(ir.Sub, r.Get(x), start)
	}
	return quotient
}
