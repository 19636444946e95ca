package versioning

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// Along a row, most of what a kernel tests changes only at a few places: at a
// border, at the end of a slice, where i/w steps. So the fast version starts by
// working out how far from its first thread all such tests keep their outcome,
// and runs that span without them. Clamped and wrapped indices are then
// consecutive, and bounds checks cost nothing. This is loop splitting, with
// symbolic bounds as in Blume and Eigenmann, "Symbolic range propagation" (1995).

// A splitter builds the code before the Span, in which values are fixed for the span.
type splitter struct {
	*ir.Rewriter
	*analysis.Uniformity
	f *analysis.Func

	start  *ir.Value // x of the first thread
	limits []*limits

	fixed     map[*ir.Value]*ir.Value // nil for those known not to be
	same      map[*ir.Value]*ir.Value // a clamp's operand that it gives
	wrapped   map[*ir.Value]wrap      // by remainder
	counters  map[*ir.Value]counted
	followers map[*ir.Value]follower
	proved    map[*ir.Instr]bool
	steers    map[*ir.Value]bool // decides a check or a loop's end
	bits      int                // given to counters and conditions so far
	budget    int
	unsure    bool // only the threads themselves can tell whether they get this far

	allRows *bounds // of y, while a check is proved for all the rows that run together
	ofRow   map[*ir.Value]bool
}

// A wrap is a remainder, as its dividend less something fixed.
type wrap struct{ dividend, taken *ir.Value }

// A place is what is known about a point of the kernel.
type place struct {
	reached    *ir.Value // fixed: if false, no thread gets here
	doubtful   bool      // other conditions, which bounds do not reflect, also decide that
	conditions []condition
	inLoop     map[*ir.Instr]bool // the blocks open in the innermost loop; nil outside loops
}

// A condition bounds a value by a fixed one.
type condition struct {
	value         *ir.Value
	bound         bounds // has lo or hi
	bit, counters uint64
}

func splitRows(f *analysis.Func) *ir.Func {
	s := &splitter{
		Uniformity: f.Uniformity(), f: f,
		fixed: map[*ir.Value]*ir.Value{}, same: map[*ir.Value]*ir.Value{}, wrapped: map[*ir.Value]wrap{},
		counters: map[*ir.Value]counted{}, followers: map[*ir.Value]follower{},
		proved: map[*ir.Instr]bool{}, steers: map[*ir.Value]bool{}, ofRow: map[*ir.Value]bool{},
	}
	s.findSteering(f.Body, nil)
	return ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		if s.Rewriter == nil {
			s.Rewriter = r
			s.start = r.Value(ir.SpanStart, ir.I64, ir.Attrs{})
			s.region(f.Body, place{reached: r.Bool(true)})
			r.Emit(ir.Span, nil, ir.Attrs{}, s.length())
			r.Locate(in)
		}
		if len(in.Results) != 1 {
			return s.proved[in]
		}
		switch v := in.Result(); {
		case s.fixed[v] != nil:
			r.Set(v, s.fixed[v])
		case s.same[v] != nil:
			r.Set(v, r.Get(s.same[v]))
		case s.wrapped[v].taken != nil:
			r.Set(v, r.Op(ir.Sub, r.Get(s.wrapped[v].dividend), s.wrapped[v].taken))
		default:
			return false
		}
		return true
	})
}

func leavesLoop(branch *ir.Instr, inLoop map[*ir.Instr]bool) bool {
	return inLoop != nil && branch.Last().Op == ir.Br && !inLoop[branch.Last().Target]
}

func (s *splitter) findSteering(region []*ir.Instr, inLoop map[*ir.Instr]bool) {
	for _, in := range region {
		switch {
		case in.Op == ir.Loop:
			s.findSteering(in.Body, map[*ir.Instr]bool{})
			continue
		case in.Op == ir.Block && inLoop != nil:
			inLoop[in] = true
		case in.Op == ir.Check, in.Op == ir.Guard, in.Op == ir.If && leavesLoop(in, inLoop):
			s.steer(in.Args[0])
		}
		s.findSteering(in.Body, inLoop)
	}
}

func (s *splitter) steer(c *ir.Value) {
	if op := c.Op(); !s.steers[c] && (op == ir.And || op == ir.Or || op == ir.Not) {
		for _, a := range c.Def.Args {
			s.steer(a)
		}
	}
	s.steers[c] = true
}

func (s *splitter) region(region []*ir.Instr, at place) {
	for _, in := range region {
		s.Locate(in)
		switch in.Op {
		case ir.If:
			if s.proved[in] = s.expectInside(in, at); s.proved[in] {
				continue
			}
			s.unsure = true
			s.region(in.Body, s.assume(at, in.Args[0], true))
			if ir.Contains(in.Body, ir.Br) {
				after := s.assume(at, in.Args[0], false)
				after.doubtful = after.doubtful && (at.doubtful || !leavesLoop(in, at.inLoop))
				at = after
			}
		case ir.Block:
			if at.inLoop != nil {
				at.inLoop[in] = true
			}
			s.region(in.Body, at)
			at.doubtful = at.doubtful || s.skipsAhead(in, at.inLoop) && !s.branchesOnData(in, at)
		case ir.Loop:
			s.unsure = true
			s.findCounters(in, at)
			at.inLoop = map[*ir.Instr]bool{}
			s.region(in.Body, at)
		case ir.Check, ir.Guard:
			s.proved[in] = !at.doubtful && (s.proveForRows(in, at) || s.prove(in, at))
			s.unsure = s.unsure || !s.proved[in]
		case ir.Load:
			s.loadEarly(in, at)
		default:
			if len(in.Results) == 1 && s.fix(in.Result()) == nil {
				s.settle(in, at)
			}
		}
	}
}

// skipsAhead reports whether a block has a branch past its end that does not end the loop around it.
func (s *splitter) skipsAhead(block *ir.Instr, inLoop map[*ir.Instr]bool) bool {
	return slices.ContainsFunc(s.f.Order().Exits(block), func(br *ir.Instr) bool { return inLoop == nil || inLoop[br.Target] })
}

// isOfData reports whether a condition differs between threads for reasons other than their
// place or a counter. Indices that come from those are then likely to be good on both sides of it.
func (s *splitter) isOfData(c *ir.Value, at place) bool {
	budget := 16
	var visit func(v *ir.Value) bool
	visit = func(v *ir.Value) bool {
		switch budget--; {
		case v.Type.IsInt():
			b, ok := s.boundsOf(v, at)
			return !ok || b.stride == 0 && b.used == 0
		case v.Type.IsFloat():
			return true
		case budget < 0 || !s.Of(v).Varying || s.fix(v) != nil:
			return false
		}
		return !v.Def.Speculable() || !slices.ContainsFunc(v.Def.Args, func(a *ir.Value) bool { return !visit(a) })
	}
	return visit(c)
}

func (s *splitter) branchesOnData(block *ir.Instr, at place) bool {
	for in := range ir.All(block.Body) {
		if in.Op == ir.If && !s.isOfData(in.Args[0], at) {
			return false
		}
	}
	return true
}

// fix returns a value that is the same throughout the span, computed before it, or nil.
func (s *splitter) fix(v *ir.Value) *ir.Value {
	if v.Def == nil {
		return s.Get(v)
	}
	fixed, known := s.fixed[v]
	if known {
		return fixed
	}
	if in := v.Def; isFixable(in) {
		args := make([]*ir.Value, len(in.Args))
		for i, a := range in.Args {
			args[i] = s.fix(a)
		}
		if !slices.Contains(args, nil) {
			fixed = s.Value(in.Op, v.Type, in.Attrs, args...)
		}
	}
	s.fixed[v] = fixed
	return fixed
}

// isFixable reports whether an instruction can be moved before the span, if its operands can.
func isFixable(in *ir.Instr) bool {
	switch in.Op {
	case ir.ThreadID:
		return in.Imm > 0
	case ir.Load:
		return in.Root.Space == ir.Shared && in.Root.Stable && in.Args[0].IsConst // a group's state
	}
	return in.Pure()
}

// assume returns the place at which c is known to be truth.
func (s *splitter) assume(at place, c *ir.Value, truth bool) place {
	switch op := c.Op(); {
	case s.fix(c) != nil:
		at.reached = s.Op(ir.And, at.reached, s.Op(ir.Eq, s.fix(c), s.Bool(truth)))
	case op == ir.Not:
		return s.assume(at, c.Arg(0), !truth)
	case (op == ir.And && truth || op == ir.Or && !truth) && len(at.conditions) < 32:
		return s.assume(s.assume(at, c.Arg(0), truth), c.Arg(1), truth)
	default:
		cond, ok := s.conditionOf(c, truth, at)
		at.doubtful = at.doubtful || !ok && !s.isOfData(c, at)
		if ok {
			at.conditions = append(slices.Clip(at.conditions), cond)
		}
	}
	return at
}

// difference bounds y - x - gap.
func (s *splitter) difference(x, y *ir.Value, gap int64, at place) (bounds, bool) {
	a, okA := s.boundsOf(x, at)
	b, okB := s.boundsOf(y, at)
	if !okA || !okB {
		return bounds{}, false
	}
	d, ok := s.sum(b, s.scaled(a, -1))
	if y.Op() == ir.Add && y.Arg(0) == x {
		d, ok = s.boundsOf(y.Arg(1), at) // as in s[i : i+4]
	}
	return s.shifted(d, -gap), ok && d.lo != nil && d.hi != nil
}

// reflects reports whether b has used every condition on the counters that it
// depends on. If not it is too wide, and a test of it could fail for every span.
func (at place) reflects(b bounds) bool {
	return !slices.ContainsFunc(at.conditions, func(c condition) bool { return c.counters&b.used != 0 && c.bit&b.used == 0 })
}

func gapOf(op ir.Op) int64 {
	if op == ir.LtS || op == ir.LtU {
		return 1
	}
	return 0
}

// prove ends the span before a check could fail, and reports whether it could tell.
func (s *splitter) prove(check *ir.Instr, at place) bool {
	c := check.Args[0]
	if c.Is(0) {
		return false // a panic, which data may keep every thread from
	}
	if holds := s.fix(c); holds != nil {
		s.require(at, holds)
		return true
	}
	if c.Op() != ir.LtU && c.Op() != ir.LeU {
		return false
	}
	room, ok := s.difference(c.Arg(0), c.Arg(1), gapOf(c.Op()), at)
	index, bounded := s.boundsOf(c.Arg(0), at)
	if length := s.fix(c.Arg(1)); !ok && bounded && index.hi != nil && length != nil && length.Type == ir.I64 && s.allRows == nil {
		// A length from memory has no known size.
		length = s.OpConst(ir.MinU, length, maxSize/2)
		room, ok = s.sum(bounds{lo: length, hi: length}, s.scaled(index, -1))
		room = s.shifted(room, -gapOf(c.Op()))
	}
	if !ok || index.lo == nil || !at.reflects(room) || !at.reflects(index) {
		return false
	}
	s.keepNatural(at, index)
	s.keepNatural(at, room)
	return true
}
