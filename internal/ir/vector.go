package ir

// Building vector code, and its identities.

import (
	"strconv"
	"strings"
)

// ZeroLane in a Permute's pattern stands for no lane of its operands, and gives zero.
const ZeroLane = -1

// Nearby marks a Gather whose indices are often consecutive, or almost.
const Nearby = "nearby"

// InRange as the Imm of a narrow store says that its values are natural, and that it keeps all their bits.
const InRange = 1

// Vector units move PieceSize bytes to or from a part of a register at once. In GangForm, Piece marks a StoreFields
// of that many, at any offsets, and a Load of the element that lies Imm bytes into that many, which may all be read.
const (
	Piece     = "piece"
	PieceSize = 16
)

// Pattern returns the number that an instruction has for each lane. That of a Permute is a place among the lanes of both operands.
func (in *Instr) Pattern() (lanes []int) {
	for word := range strings.FieldsSeq(in.Sym) {
		lane, _ := strconv.Atoi(word) // Verify rejects a pattern that is out of range
		lanes = append(lanes, lane)
	}
	return lanes
}

// PatternOf returns the Sym of an instruction that has a number for each of some lanes.
func PatternOf(lanes int, number func(lane int) int64) string {
	text := make([]byte, 0, 4*lanes)
	for lane := range lanes {
		text = strconv.AppendInt(append(text, ' '), number(lane), 10)
	}
	return string(text[1:])
}

// Constants returns a vector of integers or bools that has a constant in each lane.
func (b *Builder) Constants(t Type, lane func(j int) int64) *Value {
	for j := range t.Lanes() {
		if lane(j) != lane(0) {
			return b.Value(Constants, t, Attrs{Sym: PatternOf(t.Lanes(), func(j int) int64 { return t.Normalise(lane(j)) })})
		}
	}
	return b.Const(t, lane(0))
}

// Permute picks each lane of its result from x and y.
func (b *Builder) Permute(x, y *Value, source func(lane int) int) *Value {
	same := true
	pattern := PatternOf(x.Type.Lanes(), func(lane int) int64 {
		from := source(lane)
		same = same && from == lane
		return int64(from)
	})
	if same {
		return x
	}
	return b.Value(Permute, x.Type, Attrs{Sym: pattern}, x, y)
}

// Splat returns a vector with x in each of its lanes.
func (b *Builder) Splat(x *Value, lanes int) *Value {
	if lanes == 1 {
		return x
	}
	return b.Convert(Splat, x.Type.Times(lanes), x)
}

// Ramp returns a vector that starts at x, and steps by a stride.
func (b *Builder) Ramp(x *Value, stride int64, lanes int) *Value {
	if stride == 0 || lanes == 1 {
		return b.Splat(x, lanes)
	}
	return b.Value(Ramp, x.Type.Times(lanes), Attrs{Imm: stride}, x)
}

// Cast returns x's bytes as other elements.
func (b *Builder) Cast(elem Type, x *Value) *Value {
	if x.Type.Elem() == elem.Elem() {
		return x
	}
	return b.Convert(Bitcast, x.Type.As(elem), x)
}

// Any reports whether a lane of a mask is true.
func (b *Builder) Any(mask *Value) *Value { return b.Convert(Any, Bool, mask) }

// Extract returns a lane of a vector.
func (b *Builder) Extract(v, lane *Value) *Value {
	return b.Value(Extract, v.Type.Elem(), Attrs{}, v, lane)
}

// Spill puts vectors end to end in memory, for Extract.
func (b *Builder) Spill(parts ...*Value) *Value {
	t := parts[0].Type
	return b.Value(Spill, t.Times(t.Lanes()*len(parts)), Attrs{}, parts...)
}

// Half returns the low (0) or high (1) lanes of a vector.
func (b *Builder) Half(v *Value, which int) *Value {
	return b.Value(Half, v.Type.Times(v.Type.Lanes()/2), Attrs{Imm: int64(which)}, v)
}

// Concat returns the lanes of two vectors.
func (b *Builder) Concat(low, high *Value) *Value {
	return b.Value(Concat, low.Type.Times(2*low.Type.Lanes()), Attrs{}, low, high)
}

// CountFits reports whether a shift's count is plainly below the width, so that it need not be reduced.
func (in *Instr) CountFits() bool {
	count := in.Args[1]
	if count.Op() == Splat {
		count = count.Arg(0)
	}
	if count.Op() == And {
		count = count.Arg(1)
	}
	return count.IsConst && count.Unsigned() < uint64(count.Type.Bits())
}

// isPlain reports whether t is one of the types of Go's own values, for which fold's rules are written.
func isPlain(t Type) bool { return !t.IsVector() && !t.IsMask() && t != I8 && t != I16 }

func (b *Builder) foldVector(op Op, t Type, attrs Attrs, args []*Value) *Value {
	if len(args) == 0 {
		return nil
	}
	x, y := args[0], args[len(args)-1]
	ones := t.Normalise(-1)
	switch {
	case (op == Splat || op == Half) && x.IsConst, op == Extract && x.IsConst:
		return b.Const(t, x.Bits)
	case op == Any && x.IsConst:
		return b.Bool(x.Bits != 0)
	case op == Extract && x.Op() == Splat:
		return x.Arg(0)
	case op == Extract && x.Op() == Ramp:
		if t == I32 {
			y = b.Convert(Wrap, t, y)
		}
		return b.Op(Add, x.Arg(0), b.OpConst(Mul, y, x.Def.Imm))
	case op == Half && x.Op() == Concat:
		return x.Arg(int(attrs.Imm))
	case (op == Not || op == FNeg) && x.Op() == op:
		return x.Arg(0)
	case op == Wrap && (x.Op() == SExt || x.Op() == ZExt) && x.Arg(0).Type == t:
		return x.Arg(0)
	case op == Bitcast && x.Is(0):
		return b.Const(t, 0)
	case op == Bitcast && x.IsConst && t.Bits() == 2*x.Type.Bits():
		return b.Const(t, x.Bits<<x.Type.Bits()|int64(x.Unsigned()))
	case op == Bitcast && x.IsConst && 2*t.Bits() == x.Type.Bits() && x.Bits>>t.Bits() == t.Normalise(x.Bits):
		return b.Const(t, x.Bits)
	case op == Bitcast && x.Op() == Bitcast:
		return b.Cast(t, x.Arg(0))
	case op == Select && (x.Is(0) || args[1] == y):
		return y
	case op == Select && x.IsConst:
		return args[1]
	case op == Select && x.Op() == Not:
		return b.Op(Select, x.Arg(0), y, args[1])
	case (op == MulLowS || op == MulLowU) && y.IsConst && int32(y.Bits) == 0:
		return b.Const(t, 0)
	case !op.Is(IntBinary) || op.Is(Division|Extreme):
	case op == And && y.Is(0), op == Mul && y.Is(0), op == Or && y.Is(ones):
		return y
	case y.Is(0), op == And && y.Is(ones), op == Mul && y.Is(1), (op == And || op == Or) && x == y:
		return x
	}
	return nil
}
