package analysis

// Values such as x/2, x%8 and x^1 are not affine. But if a gang starts at a multiple of a
// power of two, the low bits of each thread's x are known, and so is how far such a
// value is from the first thread's.

import (
	"math/bits"
	"slices"

	"github.com/throng/throng/internal/ir"
)

// IsPeriodic reports whether a varying value is made from x in a way that may give it a Pattern.
func (u *Uniformity) IsPeriodic(v *ir.Value) bool {
	budget := 32 // expressions share operands, so they can be exponentially large as trees
	var visit func(v *ir.Value) bool
	visit = func(v *ir.Value) bool {
		switch op := v.Op(); {
		case !u.Of(v).Varying:
			return true
		case budget == 0:
		case op == ir.SExt, op == ir.ZExt, op == ir.Wrap, op.Is(ir.Shift|ir.LowBits) && v.Arg(1).IsConst, op.Is(ir.LowBits) && op != ir.Mul:
			budget--
			return !slices.ContainsFunc(v.Def.Args, func(a *ir.Value) bool { return !visit(a) })
		}
		return false
	}
	return u.Of(v).Varying && visit(v)
}

// A Pattern is a value's lanes: each is its offset past a base that they share, wrapped.
type Pattern struct {
	Offsets []int64
	zeros   int // that end the base
}

const (
	// noBase is the zeros of a base that is zero. Others have at most maxZeros.
	noBase, maxZeros = 64, 24
	// maxSpread keeps the offsets from a base far from overflow, even in 32 bits.
	maxSpread = 1 << 26
)

// IsConstant reports whether the offsets are the lanes themselves.
func (p *Pattern) IsConstant() bool { return p.zeros == noBase }

// high returns the offsets' bits from some up, and reports whether those are the same for all.
func (p *Pattern) high(from int) (int64, bool) {
	return p.Offsets[0] >> from, slices.Min(p.Offsets)>>from == slices.Max(p.Offsets)>>from
}

// Patterns finds those of values that all the threads of a full gang compute.
type Patterns struct {
	f            *Func
	width, align int
	known        map[*ir.Value]*Pattern
}

// NewPatterns is for gangs of some width whose first x is a multiple of align.
func NewPatterns(f *Func, width, align int) *Patterns {
	return &Patterns{f, width, align, map[*ir.Value]*Pattern{}}
}

// Of returns a value's, or nil. Its offsets are near each other.
func (a *Patterns) Of(v *ir.Value) *Pattern {
	p := a.of(v)
	if p == nil || uint64(slices.Max(p.Offsets)-slices.Min(p.Offsets)) > maxSpread {
		return nil
	}
	return p
}

func (a *Patterns) of(v *ir.Value) *Pattern {
	p, known := a.known[v]
	if known || !v.Type.IsInt() {
		return p
	}
	if p = a.transfer(v); p == nil && !a.f.Uniformity().Of(v).Varying {
		p = a.each(0, func(j int) int64 { return int64(j) * a.f.Uniformity().Of(v).Stride })
	}
	a.known[v] = p
	return p
}

// each makes a pattern. What the base can take of the first offset, it does.
func (a *Patterns) each(zeros int, offset func(j int) int64) *Pattern {
	p, taken := &Pattern{make([]int64, a.width), zeros}, int64(0)
	if !p.IsConstant() {
		p.zeros = min(zeros, maxZeros)
		taken = offset(0) >> p.zeros << p.zeros
	}
	for j := range p.Offsets {
		if p.Offsets[j] = offset(j) - taken; !p.IsConstant() && (p.Offsets[j] < -maxSpread || p.Offsets[j] > maxSpread) {
			return nil
		}
	}
	return p
}

func (a *Patterns) transfer(v *ir.Value) *Pattern {
	op := v.Op()
	switch {
	case v.IsConst:
		return a.each(noBase, func(int) int64 { return v.Bits })
	case op == ir.ThreadID && v.Def.Imm == 0:
		return a.each(bits.TrailingZeros(uint(a.align)), func(j int) int64 { return int64(j) })
	case !op.Is(ir.IntBinary) && op != ir.SExt && op != ir.ZExt && op != ir.Wrap:
		return nil
	}
	last := v.Arg(len(v.Def.Args) - 1)
	x, y := a.of(v.Arg(0)), a.of(last)
	if x == nil || y == nil {
		return nil
	}
	lanewise := func(zeros int) *Pattern {
		return a.each(zeros, func(j int) int64 { return op.Apply(last.Type, v.Type, x.Offsets[j], y.Offsets[j], 0) })
	}
	switch {
	case x.IsConstant() && y.IsConstant(), op == ir.Add, op == ir.Sub, op == ir.Wrap && v.Type == ir.I32:
		return lanewise(min(x.zeros, y.zeros))
	case last.Type.Bits() < 32:
	case op == ir.Mul && last.IsConst:
		return lanewise(min(x.zeros+bits.TrailingZeros64(last.Unsigned()), maxZeros))
	case op == ir.Shl && last.IsConst && v.Def.CountFits():
		return lanewise(min(x.zeros+int(last.Bits), maxZeros))
	case op == ir.And, op == ir.Or, op == ir.Xor:
		return a.bitwise(op, x, y)
	case op == ir.SExt, op == ir.ZExt:
		return a.shifted(v.Def, x, 0)
	case (op == ir.ShrS || op == ir.ShrU) && last.IsConst && v.Def.CountFits():
		return a.shifted(v.Def, x, int(last.Bits))
	}
	return nil
}

// shifted is for what brings in bits from above: a right shift, or an extension.
func (a *Patterns) shifted(in *ir.Instr, x *Pattern, count int) *Pattern {
	_, noCarry := x.high(x.zeros)
	r, _ := a.f.Ranges().Operands(in)
	// Lanes that wrapped would be further apart than the range allows.
	unwrapped := r.Lo >= 0 || !in.Op.Is(ir.Unsigned) && uint64(r.Hi-r.Lo) < 1<<(in.Args[0].Type.Bits()-1)
	switch {
	case count > x.zeros && noCarry:
		return a.each(0, func(int) int64 { return 0 })
	case count <= x.zeros && (noCarry || unwrapped):
		return a.each(x.zeros-count, func(j int) int64 { return x.Offsets[j] >> count })
	}
	return nil
}

// bitwise works on the low bits, in which the bases are zero, if it can tell what becomes of the others.
func (a *Patterns) bitwise(op ir.Op, x, y *Pattern) *Pattern {
	if x.IsConstant() {
		x, y = y, x
	}
	zeros := min(x.zeros, y.zeros)
	_, sameX := x.high(zeros)
	high, sameY := y.high(zeros)
	switch {
	case !sameY:
		return nil
	case y.IsConstant() && (high == 0 && op == ir.And || high == -1 && op == ir.Or):
		zeros = noBase
	case !sameX && (!y.IsConstant() || high != 0 && high != -1):
		return nil
	}
	return a.each(zeros, func(j int) int64 { return op.Apply(ir.I64, ir.I64, x.Offsets[j], y.Offsets[j], 0) })
}

// IsNatural reports whether the first operand of an instruction is never negative, so that no lane of it has wrapped.
func (a *Patterns) IsNatural(in *ir.Instr) bool {
	r, _ := a.f.Ranges().Operands(in)
	return r.Lo >= 0
}
