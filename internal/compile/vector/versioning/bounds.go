package versioning

import (
	"math"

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
		if ok && c.value == v && c.bound.stride == b.stride {
			b.lo, b.hi = s.either(ir.MaxS, b.lo, c.bound.lo), s.either(ir.MinS, b.hi, c.bound.hi)
			b.size, b.used = max(b.size, c.bound.size), b.used|c.bit
		}
	}
	if ok && v.Op() == ir.Loop && s.followers[v].leader.Value == nil {
		b = s.onSteps(b, s.counters[v])
	}
	return b, ok && b.size < maxSize && (v.Type == ir.I64 || b.size <= math.MaxInt32)
}

func (s *splitter) derive(v *ir.Value, at place) (bounds, bool) {
	switch op := v.Op(); {
	case s.same[v] != nil:
		return s.bound(s.same[v], at)
	case s.wrapped[v].taken != nil:
		a, ok := s.bound(s.wrapped[v].dividend, at)
		taken := s.long(s.wrapped[v].taken)
		a.lo, a.hi, a.size = s.both(ir.Sub, a.lo, taken), s.both(ir.Sub, a.hi, taken), 2*a.size
		if op == ir.And {
			a.size += s.sizeOf(v) // of a negative number, it may be larger
		}
		return a, ok && (s.allRows == nil || !s.isOfRow(taken))
	case op == ir.ThreadID && v.Def.Imm == 1:
		return *s.allRows, true
	case op == ir.ThreadID:
		return bounds{stride: 1, lo: s.Int(0), hi: s.Int(0), size: float64(s.f.Facts.Size[0])}, true
	case s.followers[v].leader.Value != nil:
		return s.follow(s.followers[v], at)
	case op == ir.Loop:
		c, ok := s.counters[v]
		return c.bounds, ok
	case op == ir.SExt || op == ir.Wrap:
		return s.bound(v.Arg(0), at)
	case op == ir.Select:
		return s.chosen(v, at)
	case s.allRows != nil && (op.Is(ir.Division) || Period(v.Def) > 0):
		return s.divided(v, at)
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

// chosen bounds a select whose condition is fixed.
func (s *splitter) chosen(v *ir.Value, at place) (bounds, bool) {
	c := s.fix(v.Arg(0))
	a, okA := s.bound(v.Arg(1), at)
	b, okB := s.bound(v.Arg(2), at)
	if c == nil || s.allRows != nil && s.isOfRow(c) || !okA || !okB || a.stride != b.stride || a.lo == nil || a.hi == nil || b.lo == nil || b.hi == nil {
		return bounds{}, false
	}
	return bounds{a.stride, s.Op(ir.Select, c, a.lo, b.lo), s.Op(ir.Select, c, a.hi, b.hi), max(a.size, b.size), a.used | b.used}, true
}

// rowBit is the first of a bounds' used.
const rowBit = 1

// newBit returns 0 when there is none left.
func (s *splitter) newBit() uint64 {
	s.bits++
	return rowBit << s.bits
}
