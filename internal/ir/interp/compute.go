package interp

// Operations on values. The table has the meaning of arithmetic, and this file that of what moves lanes.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

func compute(in *ir.Instr, args []Value) Value {
	if in.Op == ir.Constants {
		var v Value
		for _, lane := range in.Pattern() {
			v = append(v, int64(lane))
		}
		return v
	} else if len(in.Results) != 1 || len(args) == 0 {
		panic(lacks(in))
	}
	t, from, x, y := in.Result().Type, in.Args[0].Type, args[0], args[len(args)-1]
	each := func(lane func(j int) int64) Value {
		v := make(Value, t.Lanes())
		for j := range v {
			v[j] = t.Normalise(lane(j))
		}
		return v
	}
	switch in.Op {
	case ir.Bitcast:
		bytes := make([]byte, t.Size())
		for j, lane := range x {
			put(bytes[int64(j)*from.Elem().Size():][:from.Elem().Size()], lane)
		}
		return each(func(j int) int64 {
			lane := take(bytes[int64(j)*t.Elem().Size():][:t.Elem().Size()])
			if t.IsMask() && t.Int().Normalise(lane) != t.Normalise(lane) {
				panic(&Fault{in, "a lane is no mask"})
			}
			return lane
		})
	case ir.Offset:
		return Value{x[0] + in.Imm}
	case ir.Index:
		return Value{x[0] + y[0]*in.Imm}
	case ir.Splat, ir.Ramp:
		return each(func(j int) int64 { return x[0] + int64(j)*in.Imm })
	case ir.Extract:
		if uint64(y[0]) >= uint64(len(x)) {
			panic(&Fault{in, "there is no such lane"})
		}
		return Value{x[y[0]]}
	case ir.Spill, ir.Concat:
		return slices.Concat(args...)
	case ir.Half:
		return x[int(in.Imm)*t.Lanes():][:t.Lanes()]
	case ir.Any:
		return Value{int64(min(uint64(maskBits(x)), 1))}
	case ir.MaskBits:
		return Value{maskBits(x)}
	case ir.MatchBytes:
		holds := make(Value, len(x))
		for j := range holds {
			holds[j] = ir.Op(in.Imm).Apply(from.Elem(), ir.Bool, x[j], y[j], 0)
		}
		return Value{maskBits(holds)}
	case ir.Permute:
		lanes, pattern := slices.Concat(Value{0}, x, y), in.Pattern()
		return each(func(j int) int64 { return lanes[pattern[j]-ir.ZeroLane] })
	case ir.Lookup:
		table := slices.Concat(args[:len(args)-1]...)
		return each(func(j int) int64 { return table[uint64(y[j])%uint64(len(table))] })
	case ir.LookupBytes:
		return each(func(j int) int64 {
			if i := int(y[j] & in.Imm); i < 16 {
				return x[j&^15+i]
			}
			return 0
		})
	case ir.Pack:
		n := int(16 / from.Elem().Size())
		return each(func(j int) int64 { return min(max(args[j/n%2][j/(2*n)*n+j%n], 0), 1<<t.Bits()-1) })
	}
	if !in.Op.Is(ir.Lanewise) {
		panic(lacks(in))
	}
	return each(func(j int) int64 {
		var lane [3]int64
		for i, a := range args {
			lane[i] = a[j%len(a)] // a select's condition may be one for all
		}
		return in.Op.Apply(from, t, lane[0], lane[1], lane[2])
	})
}

func maskBits(mask Value) (bits int64) {
	for j, lane := range mask {
		bits |= lane & 1 << j
	}
	return bits
}
