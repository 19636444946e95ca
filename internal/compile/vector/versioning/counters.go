package versioning

// What conditions and loops tell splitRows about a value's bounds.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// exactly bounds a value that is fixed, or is that plus a multiple of x.
func (s *splitter) exactly(v *ir.Value, at place) (bounds, bool) {
	if fixed := s.fix(v); fixed != nil {
		return bounds{lo: s.long(fixed), hi: s.long(fixed), size: s.sizeOf(v)}, true
	}
	b, ok := s.boundsOf(v, at)
	return b, ok && b.used == 0 && b.lo != nil && b.lo == b.hi
}

// limitOf reads c, known to be truth, as a limit that a value which is known exactly sets on another.
func (s *splitter) limitOf(c *ir.Value, truth bool, at place) (limited *ir.Value, b bounds, ok bool) {
	if c.Op() != ir.LtS && c.Op() != ir.LeS {
		return nil, b, false
	}
	x, y, gap := c.Arg(0), c.Arg(1), gapOf(c.Op())
	if !truth {
		x, y, gap = y, x, 1-gap
	}
	if b, ok = s.exactly(y, at); ok {
		return x, bounds{stride: b.stride, hi: s.OpConst(ir.Sub, b.hi, gap), size: b.size + 1}, true
	} else if b, ok = s.exactly(x, at); ok {
		return y, bounds{stride: b.stride, lo: s.OpConst(ir.Add, b.lo, gap), size: b.size + 1}, true
	}
	return nil, b, false
}

func (s *splitter) conditionOf(c *ir.Value, truth bool, at place) (condition, bool) {
	v, limit, ok := s.limitOf(c, truth, at)
	if !ok {
		return condition{}, false
	}
	b, ok := s.boundsOf(v, at)
	cond := condition{v, limit, s.newBit(), b.used}
	return cond, ok && b.stride == limit.stride && cond.bit != 0
}

// findCounters bounds the parameters of a loop that start at a value which is known exactly, and
// step by a constant. A test at the loop's head adds its condition later.
func (s *splitter) findCounters(loop *ir.Instr, at place) {
	for counter := range analysis.Inductions(loop) {
		p, step := counter.Value, counter.Stride()
		first, ok := s.exactly(counter.Start, at)
		if !ok || step == 0 || max(step, -step) > maxStep {
			continue
		}
		b := bounds{stride: first.stride, lo: first.lo, size: max(s.sizeOf(p), first.size), used: s.newBit()}
		if step < 0 {
			b.lo, b.hi = nil, first.hi
		}
		for _, in := range loop.Body {
			if !tests(in, counter.Next) {
				continue
			}
			if v, limit, ok := s.limitOf(in.Args[0], false, at); ok && v == counter.Next && limit.stride == b.stride {
				// Only what passes this test becomes the parameter.
				b.size = max(b.size, limit.size)
				if step > 0 {
					b.hi = s.either(ir.MinS, b.hi, s.both(ir.MaxS, first.lo, limit.hi))
				} else {
					b.lo = s.either(ir.MaxS, b.lo, s.both(ir.MinS, first.lo, limit.lo))
				}
			}
		}
		if b.used != 0 && s.sizeOf(p) < float64(analysis.Full(p.Type).Hi/2+2) {
			s.counters[p] = counted{b, first.lo, step}
		}
	}
	s.findFollowers(loop, at)
}

func tests(branch *ir.Instr, v *ir.Value) bool {
	return branch.Op == ir.If && branch.Args[0].Def != nil && slices.Contains(branch.Args[0].Def.Args, v)
}

// A follower is a counter that nothing tests, such as an index that goes down a column. It keeps step with one that counts up in ones.
type follower struct {
	leader      analysis.Induction
	first, step bounds
}

func (s *splitter) findFollowers(loop *ir.Instr, at place) {
	var leader analysis.Induction
	var others []analysis.Induction
	for counter := range analysis.Inductions(loop) {
		if !slices.ContainsFunc(loop.Body, func(in *ir.Instr) bool { return tests(in, counter.Value) || tests(in, counter.Next) }) {
			others = append(others, counter)
		} else if c := s.counters[counter.Value]; c.step == 1 && c.stride == 0 {
			leader = counter
		}
	}
	for _, counter := range others {
		first, ok := s.exactly(counter.Start, at)
		if ok && leader.Value != nil && !s.f.Order().Encloses(loop, counter.Step.Def) && s.fix(counter.Step) != nil && (counter.Step.IsConst || s.f.Ranges().Of(counter.Step).Lo >= 0) {
			step, _ := s.exactly(counter.Step, at)
			s.followers[counter.Value] = follower{leader, first, step}
		}
	}
}

// follow bounds a follower by how far its leader has come.
func (s *splitter) follow(f follower, at place) (bounds, bool) {
	b, ok := s.bound(f.leader.Next, at) // which takes in the tests of both
	start := s.OpConst(ir.Add, s.counters[f.leader.Value].first, 1)
	moved := func(count *ir.Value) *ir.Value {
		return s.both(ir.Add, f.first.lo, s.both(ir.Mul, s.both(ir.Sub, count, start), f.step.lo))
	}
	lo, hi := moved(b.lo), moved(b.hi)
	if f.step.lo.IsConst && f.step.lo.Bits < 0 {
		lo, hi = hi, lo
	}
	return bounds{f.first.stride, lo, hi, f.first.size + 2*b.size*f.step.size, b.used}, ok
}

// maxStep keeps a counter's next value from wrapping.
const maxStep = 1 << 20

// A counted is what is known of a loop's counter.
type counted struct {
	bounds
	first *ir.Value
	step  int64
}

// onSteps draws a counter's far bound in to a value that it can have. Or else a test of it could fail for every span.
func (s *splitter) onSteps(b bounds, c counted) bounds {
	whole := func(distance *ir.Value, step int64) *ir.Value {
		distance = s.OpConst(ir.MaxS, distance, 0)
		return s.Op(ir.Sub, distance, s.OpConst(ir.RemU, distance, step))
	}
	if c.step > 1 && b.hi != nil {
		b.hi = s.Op(ir.Add, c.first, whole(s.Op(ir.Sub, b.hi, c.first), c.step))
	} else if c.step < -1 && b.lo != nil {
		b.lo = s.Op(ir.Sub, c.first, whole(s.Op(ir.Sub, c.first, b.lo), -c.step))
	}
	return b
}
