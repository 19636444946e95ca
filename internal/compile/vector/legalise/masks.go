package legalise

// Vectors of bools. Their parts go with those of the vectors that were compared, and
// are converted where they meet others.

import (
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

// usualWidth returns an element as wide as most of those that a function compares.
func usualWidth(f *ir.Func) ir.Type {
	balance := int64(0)
	for in := range ir.All(f.Body) {
		if in.Op.IsCompare() && in.Result().Type.IsVector() {
			balance += max(in.Args[0].Type.Bits(), 32) - 48
		}
	}
	if balance > 0 {
		return ir.I64
	}
	return ir.I32
}

// isUniform reports whether a vector of bools can be built anew at any width.
func isUniform(v *ir.Value) bool { return v.IsConst || v.Op() == ir.Splat }

// widthOf chooses the width of the bools that an instruction gives.
func (s *splitter) widthOf(in *ir.Instr) ir.Type {
	if in.Op.IsCompare() {
		return in.Args[0].Type.Int().Elem()
	}
	width := ir.Void
	for _, a := range in.Args {
		switch {
		case !a.Type.IsVector() || isUniform(a):
		case width == ir.Void:
			width = s.widths.Get(a)
		case width != s.widths.Get(a):
			return s.usual
		}
	}
	if width == ir.Void {
		return s.usual
	}
	return width
}

// mask returns the bools for part k of a vector whose elements are as wide as like's.
func (s *splitter) mask(v *ir.Value, like ir.Type, k int) *ir.Value {
	t := s.partType(v.Type, like)
	switch from, to := s.widths.Get(v).Bits(), like.Bits(); {
	case v.IsConst:
		return s.Const(t, v.Bits)
	case from == to:
		return s.part(v, k)
	case isUniform(v):
		return s.splatBool(s.Get(v.Arg(0)), t)
	case from < to:
		narrower := bySize[like.Elem().Size()/2]
		m := s.mask(v, narrower, k*t.Lanes()/s.partType(v.Type, narrower).Lanes())
		if !t.IsMask() {
			return s.lowOrHigh(m, t, k)
		}
		return s.Cast(t, s.Convert(ir.SExt, t.Int(), s.lowOrHigh(s.Cast(narrower, m), t, k)))
	}
	wider := bySize[2*like.Elem().Size()]
	low, high := s.mask(v, wider, 2*k), s.mask(v, wider, 2*k+1)
	if !t.IsMask() {
		return s.Concat(low, high)
	}
	if t.Bits() <= 16 && s.target.IsAVX() {
		return s.Cast(t, s.packAll([]*ir.Value{s.Cast(wider, low), s.Cast(wider, high)}, t.Elem().Size(), false))
	}
	return s.Cast(t, s.alternate(t.Int(), low, high, [2]int{}))
}

// lowOrHigh returns the lanes of a part that go with part k of a vector with wider elements.
func (s *splitter) lowOrHigh(part *ir.Value, wider ir.Type, k int) *ir.Value {
	if part.Type.Lanes() == wider.Lanes() {
		return part
	}
	return s.Half(part, k%2)
}

func (s *splitter) splatBool(c *ir.Value, t ir.Type) *ir.Value {
	if !t.IsMask() {
		return s.Splat(c, t.Lanes())
	}
	word := s.Op(ir.Sub, s.Const(ir.I32, 0), s.Resize(ir.I32, c))
	return s.Cast(t, s.Splat(word, t.As(ir.I32).Lanes()))
}

// selection blends. Where masks are vectors, a zero needs no blend.
func (s *splitter) selection(mask, x, y *ir.Value) *ir.Value {
	switch {
	case !mask.Type.IsMask() || mask.IsConst:
	case x.Is(0):
		return s.selection(s.Op(ir.Not, mask), y, x)
	case y.Is(0):
		return s.Cast(x.Type, s.Op(ir.And, s.Cast(x.Type.Int(), mask), s.Cast(x.Type.Int(), x)))
	}
	return s.Op(ir.Select, mask, x, y)
}

func (s *splitter) anyLane(v *ir.Value) *ir.Value {
	if v.IsConst {
		return s.Bool(v.Bits != 0)
	}
	// Bools that were negated are tested together as they were before.
	merge, negated := ir.Or, v.Op() == ir.Not
	if negated {
		merge, v = ir.And, v.Arg(0)
	}
	merged := s.part(v, 0)
	for k := 1; k < len(s.parts.Get(v)); k++ {
		merged = s.Op(merge, merged, s.part(v, k))
	}
	if negated {
		return s.Op(ir.Not, s.every(merged))
	}
	return s.Any(merged)
}

// every reports whether all the lanes of a part are true.
func (s *splitter) every(mask *ir.Value) *ir.Value {
	if mask.Type.Elem() == ir.M16 || s.target.ISA == target.NEON {
		return s.Op(ir.Not, s.Any(s.Op(ir.Not, mask)))
	}
	return s.OpConst(ir.Eq, s.Convert(ir.MaskBits, ir.I64, mask), 1<<mask.Type.Lanes()-1)
}

func (s *splitter) maskBits(v *ir.Value) *ir.Value {
	bits, like := s.Int(0), ir.I32
	switch width := s.widths.Get(v); {
	case width == ir.I64, width != ir.Void && s.target.ISA == target.AVX512:
		like = width
	case width == ir.I16 && s.target.ISA == target.AVX2 && s.count(v.Type, width) == 2:
		bytes := s.Cast(ir.I8, s.packAll([]*ir.Value{s.Cast(width, s.part(v, 0)), s.Cast(width, s.part(v, 1))}, 1, false))
		return s.Value(ir.MatchBytes, ir.I64, ir.Attrs{Imm: int64(ir.Eq)}, bytes, s.Const(bytes.Type, -1))
	}
	for k := range s.count(v.Type, like) {
		part := s.mask(v, like, k)
		bits = s.Op(ir.Or, bits, s.OpConst(ir.Shl, s.Convert(ir.MaskBits, ir.I64, part), int64(k*part.Type.Lanes())))
	}
	return bits
}
