package analysis

// Affine forms: taking integers apart, to compare them and to suit a processor's addressing.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// A Term is a multiple of a value.
type Term struct {
	Value *ir.Value
	Scale int64
}

// An Affine is a sum of terms and a constant, which wraps as they do. The oldest values
// come first, so that sums share their beginnings, and loops need not repeat those.
type Affine struct {
	Terms    []Term
	Constant int64
}

// AffineOf takes v apart.
func AffineOf(v *ir.Value) (a Affine) {
	a.add(v, 1, 0)
	return a
}

// Plus adds a value to a form some times, which are not zero.
func (a Affine) Plus(v *ir.Value, times int64) Affine {
	a.Terms = slices.Clone(a.Terms)
	a.add(v, times, 0)
	return a
}

const maxAffineDepth = 8

func (a *Affine) add(v *ir.Value, times int64, depth int) {
	switch op := v.Op(); {
	case v.IsConst:
		a.Constant += times * v.Bits
	case op == ir.Add && depth < maxAffineDepth:
		a.add(v.Arg(0), times, depth+1)
		a.add(v.Arg(1), times, depth+1)
	case op == ir.Sub && depth < maxAffineDepth:
		a.add(v.Arg(0), times, depth+1)
		a.add(v.Arg(1), -times, depth+1)
	case op == ir.Mul && v.Arg(1).IsConst && depth < maxAffineDepth:
		a.add(v.Arg(0), times*v.Arg(1).Bits, depth+1)
	default:
		a.addTerm(Term{v, times})
	}
}

func (a *Affine) addTerm(t Term) {
	switch i := slices.IndexFunc(a.Terms, func(old Term) bool { return old.Value == t.Value }); {
	case i < 0:
		a.Terms = append(a.Terms, t)
		slices.SortStableFunc(a.Terms, func(x, y Term) int { return ir.CompareAge(x.Value, y.Value) })
	case a.Terms[i].Scale+t.Scale == 0:
		a.Terms = slices.Delete(a.Terms, i, i+1)
	default:
		a.Terms[i].Scale += t.Scale
	}
}

// DistanceTo returns how far another form lies past a, if that is a constant.
func (a Affine) DistanceTo(other Affine) (int64, bool) {
	same := len(a.Terms) == len(other.Terms) && !slices.ContainsFunc(a.Terms, func(t Term) bool { return !slices.Contains(other.Terms, t) })
	return other.Constant - a.Constant, same
}

// Build computes the form from the copies of its values.
func (a Affine) Build(r *ir.Rewriter) *ir.Value {
	sum := r.Int(0)
	for _, t := range a.Terms {
		sum = r.Op(ir.Add, sum, r.OpConst(ir.Mul, r.Get(t.Value), t.Scale))
	}
	return r.OpConst(ir.Add, sum, a.Constant)
}

// An Address is an offset as a part that needs no vector, plus Index times Scale.
type Address struct {
	Affine
	Stride   int64     // of that part, from thread to thread
	Index    *ir.Value // nil if there is none; an i32 is to be sign-extended
	Scale    int64
	Absorbed []*ir.Value // the varying sums and products that this stands for
}

// Subscripts takes an offset apart into the indices that the program wrote, each
// with its element's size. Unlike AffineOf it leaves an index whole, since a
// bounds check has told something of it.
func Subscripts(offset *ir.Value) (a Address) {
	var visit func(v *ir.Value, depth int)
	visit = func(v *ir.Value, depth int) {
		switch op := v.Op(); {
		case op == ir.Add && depth < maxAffineDepth:
			visit(v.Arg(0), depth+1)
			visit(v.Arg(1), depth+1)
		case op == ir.Mul && v.Arg(1).IsConst:
			a.add(v.Arg(0), v.Arg(1).Bits, maxAffineDepth)
		default:
			a.add(v, 1, maxAffineDepth)
			return
		}
		a.Absorbed = append(a.Absorbed, v)
	}
	visit(offset, 0)
	return a
}

// AddressOf takes an offset apart. If a stride is of no use to the access, it stays in the index.
func (u *Uniformity) AddressOf(offset *ir.Value, strided bool) Address {
	a := Address{Index: offset, Scale: 1}
	for v := offset; u.Of(v).Varying; v = a.Index {
		switch op := v.Op(); {
		case op == ir.Add && u.Of(v.Arg(0)).Uniform():
			a.add(v.Arg(0), a.Scale, 0)
			a.Index = v.Arg(1)
		case (op == ir.Add || op == ir.Sub) && u.Of(v.Arg(1)).Uniform():
			a.add(v.Arg(1), map[ir.Op]int64{ir.Add: a.Scale, ir.Sub: -a.Scale}[op], 0)
			a.Index = v.Arg(0)
		case op == ir.Mul && v.Arg(1).IsConst && a.Scale == 1:
			a.Scale, a.Index = v.Arg(1).Bits, v.Arg(0)
		case op == ir.SExt:
			a.Index = v.Arg(0)
			return a
		default:
			return a
		}
		a.Absorbed = append(a.Absorbed, v)
	}
	if s := u.Of(a.Index); s.Uniform() || strided {
		a.add(a.Index, a.Scale, 0)
		a.Index, a.Stride = nil, s.Stride*a.Scale
	}
	return a
}
