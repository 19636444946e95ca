package versioning

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// Symbolic bounds of integers, for splitRows.

// bounds say that a value lies between stride*x + lo and stride*x + hi, which
// are fixed for the span. Either may be nil.
type bounds struct {
	stride int64
	lo, hi *ir.Value
	size   float64 // no term or sum above is larger, so none has wrapped
	used   uint64  // a bit for each counter and condition that it rests on
}

// maxSize leaves room for the few additions that test bounds.
const maxSize = 1 << 59

func (s *splitter) long(v *ir.Value) *ir.Value {
	if v.Type == ir.I32 {
		return s.Convert(ir.SExt, ir.I64, v)
	}
	return v
}

func (s *splitter) sizeOf(v *ir.Value) float64 {
	r := s.f.Ranges().Of(v)
	return max(math.Abs(float64(r.Lo)), math.Abs(float64(r.Hi)))
}

// both applies an operation to two bounds, unless one is missing.
func (s *splitter) both(op ir.Op, x, y *ir.Value) *ir.Value {
	if x == nil || y == nil {
		return nil
	}
	return s.Op(op, x, y)
}

// either is both, except that a missing bound gives way to the other.
func (s *splitter) either(op ir.Op, x, y *ir.Value) *ir.Value {
	if x == nil {
		return y
	} else if y == nil {
		return x
	}
	return s.Op(op, x, y)
}

func (s *splitter) shifted(b bounds, c int64) bounds {
	b.lo, b.hi = s.both(ir.Add, b.lo, s.Int(c)), s.both(ir.Add, b.hi, s.Int(c))
	return b
}

func (s *splitter) scaled(b bounds, c int64) bounds {
	b.lo, b.hi = s.both(ir.Mul, b.lo, s.Int(c)), s.both(ir.Mul, b.hi, s.Int(c))
	if c < 0 {
		b.lo, b.hi = b.hi, b.lo
	}
	b.stride, b.size = b.stride*c, b.size*math.Abs(float64(c))
	return b
}

// sum fails if both rest on one counter: the bounds of k - k would be far too wide.
func (s *splitter) sum(a, b bounds) (bounds, bool) {
	return bounds{a.stride + b.stride, s.both(ir.Add, a.lo, b.lo), s.both(ir.Add, a.hi, b.hi), a.size + b.size, a.used | b.used}, a.used&b.used == 0
}

func (s *splitter) boundsOf(v *ir.Value, at place) (bounds, bool) {
	s.budget = 64 // expressions share operands, so they can be exponentially large as trees
	return s.bound(v, at)
}

func (s *splitter) bound(v *ir.Value, at place) (bounds, bool) {
	s.budget--
	if s.budget < 0 || !v.Type.IsInt() {
		return bounds{}, false
	}
	if fixed := s.fix(v); fixed != nil && (s.allRows == nil || !s.isOfRow(v)) {
		return bounds{lo: s.long(fixed), hi: s.long(fixed), size: s.sizeOf(v)}, s.sizeOf(v) < maxSize
	}
	b, ok := s.derive(v, at)
	for _, c := range at.conditions {
		if ok && c.value == v {
			b.lo, b.hi = s.either(ir.MaxS, b.lo, c.bound.lo), s.either(ir.MinS, b.hi, c.bound.hi)
			b.size, b.used = max(b.size, c.bound.size), b.used|c.bit
		}
	}
	return b, ok && b.size < maxSize && (v.Type == ir.I64 || b.size <= math.MaxInt32)
}

func (s *splitter) derive(v *ir.Value, at place) (bounds, bool) {
	switch op := v.Op(); {
	case s.same[v] != nil:
		return s.bound(s.same[v], at)
	case s.wrapped[v] != nil:
		a, ok := s.bound(v.Arg(0), at)
		taken := s.long(s.wrapped[v])
		a.lo, a.hi, a.size = s.both(ir.Sub, a.lo, taken), s.both(ir.Sub, a.hi, taken), 2*a.size
		return a, ok && s.allRows == nil
	case op == ir.ThreadID && v.Def.Imm == 1:
		return *s.allRows, true
	case op == ir.ThreadID:
		return bounds{stride: 1, lo: s.Int(0), hi: s.Int(0), size: float64(s.f.Facts.Size[0])}, true
	case op == ir.Loop:
		b, ok := s.counters[v]
		return b, ok
	case op == ir.SExt || op == ir.Wrap:
		return s.bound(v.Arg(0), at)
	case op != ir.Add && op != ir.Sub && op != ir.Mul && op != ir.Shl && op != ir.MinS && op != ir.MaxS:
		return bounds{}, false
	}
	a, okA := s.bound(v.Arg(0), at)
	b, okB := s.bound(v.Arg(1), at)
	switch op, c := v.Op(), v.Arg(1); {
	case !okA || !okB:
	case op == ir.Add:
		return s.sum(a, b)
	case op == ir.Sub:
		return s.sum(a, s.scaled(b, -1))
	case op == ir.Mul && c.IsConst:
		return s.scaled(a, c.Bits), true
	case op == ir.Shl:
		return s.scaled(a, 1<<(c.Bits&31)), c.IsConst && c.Unsigned() < 31
	case a.stride != 0 || b.stride != 0 || a.used&b.used != 0:
	case op != ir.Mul:
		return bounds{0, s.both(op, a.lo, b.lo), s.both(op, a.hi, b.hi), max(a.size, b.size), a.used | b.used}, true
	case a.lo == nil || a.hi == nil || b.lo == nil || b.hi == nil:
	case a.lo == a.hi && s.f.Ranges().Of(v.Arg(0)).Lo >= 0, b.lo == b.hi && s.f.Ranges().Of(v.Arg(1)).Lo >= 0:
		return bounds{0, s.Op(ir.Mul, a.lo, b.lo), s.Op(ir.Mul, a.hi, b.hi), a.size * b.size, a.used | b.used}, true
	default:
		product := bounds{size: a.size * b.size, used: a.used | b.used}
		for _, x := range []*ir.Value{a.lo, a.hi} {
			for _, y := range []*ir.Value{b.lo, b.hi} {
				corner := s.Op(ir.Mul, x, y)
				product.lo, product.hi = s.either(ir.MinS, product.lo, corner), s.either(ir.MaxS, product.hi, corner)
			}
		}
		return product, true
	}
	return bounds{}, false
}

// isOfRow reports whether a fixed value depends on y.
func (s *splitter) isOfRow(v *ir.Value) bool {
	of, known := s.ofRow[v]
	if !known && v.Def != nil {
		of = v.Op() == ir.ThreadID && v.Def.Imm == 1 || slices.ContainsFunc(v.Def.Args, s.isOfRow)
		s.ofRow[v] = of
	}
	return of
}

// rowsOfGroup bounds y for a whole group.
func (s *splitter) rowsOfGroup() *bounds {
	height := s.f.Facts.Group[1]
	top := s.OpConst(ir.Mul, s.Value(ir.GroupID, ir.I64, ir.Attrs{Imm: 1}), height)
	return &bounds{lo: top, hi: s.OpConst(ir.Add, top, height-1), size: float64(s.f.Facts.Size[1]), used: rowBit}
}

// rowBit is the first of a bounds' used.
const rowBit = 1

// newBit returns 0 when there is none left.
func (s *splitter) newBit() uint64 {
	s.bits++
	return rowBit << s.bits
}

// limitOf reads c, known to be truth, as a limit that a fixed value sets on another.
func (s *splitter) limitOf(c *ir.Value, truth bool) (limited *ir.Value, b bounds, ok bool) {
	if c.Op() != ir.LtS && c.Op() != ir.LeS {
		return nil, b, false
	}
	x, y, gap := c.Arg(0), c.Arg(1), gapOf(c.Op())
	if !truth {
		x, y, gap = y, x, 1-gap
	}
	switch {
	case s.fix(y) != nil:
		return x, bounds{hi: s.OpConst(ir.Sub, s.long(s.fix(y)), gap), size: s.sizeOf(y) + 1}, true
	case s.fix(x) != nil:
		return y, bounds{lo: s.OpConst(ir.Add, s.long(s.fix(x)), gap), size: s.sizeOf(x) + 1}, true
	}
	return nil, b, false
}

func (s *splitter) conditionOf(c *ir.Value, truth bool, at place) (condition, bool) {
	v, limit, ok := s.limitOf(c, truth)
	if !ok {
		return condition{}, false
	}
	b, ok := s.boundsOf(v, at)
	cond := condition{v, limit, s.newBit(), b.used}
	return cond, ok && b.stride == 0 && cond.bit != 0
}

// findCounters bounds the parameters of a loop that start at a fixed value and
// step by a constant. A test at the loop's head adds its condition later.
func (s *splitter) findCounters(loop *ir.Instr) {
	for counter := range analysis.Inductions(loop) {
		p, next, step, initial := counter.Value, counter.Next, counter.Stride(), s.fix(counter.Start)
		// With another step the bounds may not be reached, and so be too wide.
		if initial == nil || step != 1 && step != -1 {
			continue
		}
		first := s.long(initial)
		b := bounds{lo: first, size: max(s.sizeOf(p), s.sizeOf(counter.Start)), used: s.newBit()}
		if step < 0 {
			b.lo, b.hi = nil, first
		}
		for _, in := range loop.Body {
			if in.Op != ir.If {
				continue
			}
			if v, limit, ok := s.limitOf(in.Args[0], false); ok && v == next {
				// Only what passes this test becomes the parameter.
				b.size = max(b.size, limit.size)
				if step > 0 {
					b.hi = s.either(ir.MinS, b.hi, s.both(ir.MaxS, first, limit.hi))
				} else {
					b.lo = s.either(ir.MaxS, b.lo, s.both(ir.MinS, first, limit.lo))
				}
			}
		}
		if b.used != 0 && s.sizeOf(p) < float64(analysis.Full(p.Type).Hi/2+2) {
			s.counters[p] = b
		}
	}
}
