package ir

// Identities of floats, all of them exact. Most take float64 out of
// expressions such as int32(math.Round(float64(x))), which is how Go spells
// float32 math.

import "math"

func (b *Builder) foldFloat(op Op, t Type, attrs Attrs, args []*Value) *Value {
	x := args[0]
	switch op {
	case FMin, FMax, Copysign, FNeg, FAbs, Floor, Ceil, Trunc, Round, RoundEven:
		if op == FNeg && x.Op() == FNeg {
			return x.Arg(0)
		}
		if t == F64 {
			return b.inFloat32(op, nil, args...)
		}
	case FEq, FNe, FLt, FLe:
		return b.compareInFloat32(op, x, args[1])
	case FDiv:
		// The reciprocal of a power of two is exact, if it is in range.
		if y := args[1]; y.IsConst {
			if fraction, exponent := math.Frexp(y.Float()); math.Abs(fraction) == 0.5 && exponent > -120 && exponent < 120 {
				return b.Value(FMul, t, attrs, x, b.Float(t, 1/y.Float()))
			}
		}
	case FToS, FToU:
		if x.Op() == FExt || x.Op() == Trunc {
			return b.Convert(op, t, x.Arg(0))
		}
	case SToF, UToF:
		if x.Type != I64 {
			break
		} else if x.Op() == ZExt {
			return b.Convert(UToF, t, x.Arg(0))
		} else if x.Op() == SExt && op == SToF {
			return b.Convert(SToF, t, x.Arg(0))
		}
	case FRound:
		return b.foldRound(x)
	}
	return nil
}

func (b *Builder) foldRound(x *Value) *Value {
	switch op := x.Op(); op {
	case FExt:
		return x.Arg(0)
	case SToF, UToF:
		if x.Arg(0).Type == I32 {
			return b.Convert(op, F32, x.Arg(0))
		}
	case FAdd, FSub, FMul, FDiv, Sqrt:
		// Rounding twice is harmless here: see operands.round.
		if args := b.float32s(x.Def.Args); args != nil {
			return b.Value(op, F32, x.Def.Attrs, args...)
		}
	}
	return nil
}

// float32s returns the float32 values that equal all these, or nil.
func (b *Builder) float32s(values []*Value) []*Value {
	var narrow []*Value
	for _, v := range values {
		switch {
		case v.Op() == FExt:
			narrow = append(narrow, v.Arg(0))
		case v.IsConst && (float64(float32(v.Float())) == v.Float() || math.IsNaN(v.Float())):
			narrow = append(narrow, b.Float(F32, v.Float()))
		default:
			return nil
		}
	}
	return narrow
}

// inFloat32 does an exact float64 operation in float32, if its operands allow.
func (b *Builder) inFloat32(op Op, leading []*Value, operands ...*Value) *Value {
	narrow := b.float32s(operands)
	if narrow == nil || op == Select && operands[0].IsConst && operands[1].IsConst {
		return nil
	}
	return b.Convert(FExt, F64, b.Op(op, append(leading, narrow...)...))
}

func (b *Builder) compareInFloat32(op Op, x, y *Value) *Value {
	if x.Type != F64 {
		return nil
	}
	if narrow := b.float32s([]*Value{x, y}); narrow != nil {
		return b.Op(op, narrow...)
	}
	// A constant that lies between two float32s can give way to one of them.
	switch ordered := op == FLt || op == FLe; {
	case x.Op() == FExt && y.IsConst && ordered:
		return b.Op(FLe, x.Arg(0), b.Float(F32, -float32Above(-y.Float())))
	case y.Op() == FExt && x.IsConst && ordered:
		return b.Op(FLe, b.Float(F32, float32Above(x.Float())), y.Arg(0))
	case x.Op() == FExt && y.IsConst:
		return b.Bool(op == FNe)
	}
	return nil
}

func float32Above(x float64) float64 {
	f := float32(x)
	if float64(f) < x {
		f = math.Nextafter32(f, float32(math.Inf(1)))
	}
	return float64(f)
}
