package simd

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// Taking offsets apart, to compare them and to suit the processor's addressing.

type term struct {
	value *ir.Value
	scale int64
}

// A sum is an offset as multiples of values, plus a constant. The oldest values
// come first, so that sums share their beginnings, and loops need not repeat those.
type sum struct {
	terms    []term
	constant int64
}

func sumOf(v *ir.Value) (s sum) {
	s.add(v, 1, 0)
	return s
}

func (s *sum) add(v *ir.Value, times int64, depth int) {
	const maxDepth = 8
	switch op := v.Op(); {
	case v.IsConst:
		s.constant += times * v.Bits
	case op == ir.Add && depth < maxDepth:
		s.add(v.Arg(0), times, depth+1)
		s.add(v.Arg(1), times, depth+1)
	case op == ir.Sub && depth < maxDepth:
		s.add(v.Arg(0), times, depth+1)
		s.add(v.Arg(1), -times, depth+1)
	case op == ir.Mul && v.Arg(1).IsConst && depth < maxDepth:
		s.add(v.Arg(0), times*v.Arg(1).Bits, depth+1)
	default:
		s.addTerm(term{v, times})
	}
}

func (s *sum) addTerm(t term) {
	switch i := slices.IndexFunc(s.terms, func(old term) bool { return old.value == t.value }); {
	case i < 0:
		s.terms = append(s.terms, t)
		slices.SortStableFunc(s.terms, func(a, b term) int { return ir.CompareAge(a.value, b.value) })
	case s.terms[i].scale+t.scale == 0:
		s.terms = slices.Delete(s.terms, i, i+1)
	default:
		s.terms[i].scale += t.scale
	}
}

// distanceTo returns how far another sum lies past s, if that is a constant.
func (s sum) distanceTo(other sum) (int64, bool) {
	same := len(s.terms) == len(other.terms) && !slices.ContainsFunc(s.terms, func(t term) bool { return !slices.Contains(other.terms, t) })
	return other.constant - s.constant, same
}

// An address is a sum that is scalar, plus index*scale.
type address struct {
	sum
	stride   int64     // of the sum, from thread to thread
	index    *ir.Value // nil if there is none
	scale    int64
	absorbed []*ir.Value // the varying sums and products that this stands for
}

// addressOf takes the offset of an access apart.
func addressOf(in *ir.Instr, shapes *analysis.Uniformity) address {
	a := address{index: in.Args[0], scale: 1}
	for v := a.index; shapes.Of(v).Varying; v = a.index {
		switch {
		case v.Op() == ir.Add && shapes.Of(v.Arg(0)).Uniform():
			a.add(v.Arg(0), a.scale, 0)
			a.index = v.Arg(1)
		case v.Op() == ir.Add && shapes.Of(v.Arg(1)).Uniform():
			a.add(v.Arg(1), a.scale, 0)
			a.index = v.Arg(0)
		case v.Op() == ir.Mul && v.Arg(1).IsConst && a.scale == 1:
			a.scale, a.index = v.Arg(1).Bits, v.Arg(0)
		case v.Op() == ir.SExt:
			a.index = v.Arg(0)
			return a
		default:
			return a
		}
		a.absorbed = append(a.absorbed, v)
	}
	// Private memory is interleaved, so there only one offset for all is plain.
	if s := shapes.Of(a.index); s.Uniform() || in.Root.Space != ir.Private {
		a.add(a.index, a.scale, 0)
		a.index, a.stride = nil, s.Stride*a.scale
	}
	return a
}

func (a address) operands() []*ir.Value {
	var values []*ir.Value
	for _, t := range a.terms {
		values = append(values, t.value)
	}
	if a.index != nil {
		values = append(values, a.index)
	}
	return values
}
