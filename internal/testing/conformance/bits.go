package conformance

// Every function of math/bits.

import (
	"math/bits"

	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func bitsCases() []Case {
	return []Case{
		bitsCase("BitsCounts", counts),
		bitsCase("BitsPermutations", permutations),
		bitsCase("BitsArithmetic", carries),
	}
}

func bitsCase(name string, f func(x, y, z uint64) [26]uint64) Case {
	return agrees(name, func(r *oracle.Run) {
		in := oracle.Values[[3]uint64](1, oracle.Scale(r, 4000, 150))
		out := make([][26]uint64, len(in))
		r.For(len(in), func(i int) { out[i] = f(in[i][0]<<(i%4*(i%19)), in[i][1], in[i][2]) })
		r.Check(out)
	})
}

func counts(x, _, _ uint64) (out [26]uint64) {
	u, a, b, c := uint(x), uint8(x), uint16(x), uint32(x)
	for k, n := range [...]int{
		bits.LeadingZeros(u), bits.LeadingZeros8(a), bits.LeadingZeros16(b), bits.LeadingZeros32(c), bits.LeadingZeros64(x),
		bits.TrailingZeros(u), bits.TrailingZeros8(a), bits.TrailingZeros16(b), bits.TrailingZeros32(c), bits.TrailingZeros64(x),
		bits.OnesCount(u), bits.OnesCount8(a), bits.OnesCount16(b), bits.OnesCount32(c), bits.OnesCount64(x),
		bits.Len(u), bits.Len8(a), bits.Len16(b), bits.Len32(c), bits.Len64(x),
	} {
		out[k] = uint64(n)
	}
	return out
}

func permutations(x, y, _ uint64) [26]uint64 {
	u, a, b, c, k := uint(x), uint8(x), uint16(x), uint32(x), int(y)
	return [26]uint64{
		uint64(bits.Reverse(u)), uint64(bits.Reverse8(a)), uint64(bits.Reverse16(b)), uint64(bits.Reverse32(c)), bits.Reverse64(x),
		uint64(bits.ReverseBytes(u)), uint64(bits.ReverseBytes16(b)), uint64(bits.ReverseBytes32(c)), bits.ReverseBytes64(x),
		uint64(bits.RotateLeft(u, k)), uint64(bits.RotateLeft8(a, k)), uint64(bits.RotateLeft16(b, k)), uint64(bits.RotateLeft32(c, k)), bits.RotateLeft64(x, k),
		uint64(bits.RotateLeft8(a, 8)), uint64(bits.RotateLeft32(c, -7)), bits.RotateLeft64(x, 0),
	}
}

func carries(x, y, z uint64) (out [26]uint64) {
	var u [9]uint
	var w [9]uint32
	carry, divisor, short := z&1, max(z, 1), max(uint32(z), 1)
	out[0], out[1] = bits.Add64(x, y, carry)
	out[2], out[3] = bits.Sub64(x, y, carry)
	out[4], out[5] = bits.Mul64(x, y)
	out[6], out[7] = bits.Div64(x%divisor, y, divisor)
	u[0], u[1] = bits.Add(uint(y), uint(x), uint(carry))
	u[2], u[3] = bits.Sub(uint(y), uint(x), uint(carry))
	u[4], u[5] = bits.Mul(uint(x), uint(z))
	u[6], u[7] = bits.Div(uint(y%divisor), uint(x), uint(divisor))
	u[8] = bits.Rem(uint(x), uint(y), uint(divisor)) + uint(bits.Rem64(y, x, divisor))
	w[0], w[1] = bits.Add32(uint32(x), uint32(y), uint32(carry))
	w[2], w[3] = bits.Sub32(uint32(x), uint32(y), uint32(carry))
	w[4], w[5] = bits.Mul32(uint32(x), uint32(y))
	w[6], w[7] = bits.Div32(uint32(x)%short, uint32(y), short)
	w[8] = bits.Rem32(uint32(x), uint32(y), short)
	for k := range u {
		out[8+k], out[17+k] = uint64(u[k]), uint64(w[k])
	}
	return out
}
