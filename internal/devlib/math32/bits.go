// This file holds the float32 layout and the small steps that all functions share.

package math32

import "math"

const (
	signBit      = 1 << 31
	fractionBits = 23
	fractionMask = 1<<fractionBits - 1
	bias         = 127
	minNormal    = 0x1p-126

	// Adding rounder to a number below 2²² rounds it to an integer, which is
	// left in the low bits of the sum. Unlike a conversion, it suits any input.
	rounder = 0x1.8p23
)

func toBits(x float32) uint32   { return math.Float32bits(x) }
func fromBits(b uint32) float32 { return math.Float32frombits(b) }

func inf() float32 { return fromBits(0x7f800000) }
func nan() float32 { return fromBits(0x7fc00000) }

func abs(x float32) float32   { return fromBits(toBits(x) &^ signBit) }
func sqrt(x float32) float32  { return float32(math.Sqrt(float64(x))) }
func trunc(x float32) float32 { return float32(math.Trunc(float64(x))) }

// mulAdd returns a*b + c, never fused.
func mulAdd(a, b, c float32) float32 { return float32(a*b) + c }

// mulSign negates y if the sign bit of x is set.
func mulSign(y, x float32) float32 { return fromBits(toBits(y) ^ toBits(x)&signBit) }

// head returns the top 12 bits of x. The product of two heads is exact.
func head(x float32) float32 { return fromBits(toBits(x) &^ 0xfff) }

// pow2 returns 2ⁿ for n in [-126, 127].
func pow2(n int32) float32 { return fromBits(uint32(n+bias) << fractionBits) }

// isPositiveNormal takes one signed comparison, the only kind that AVX2 has.
func isPositiveNormal(x float32) bool { return int32(toBits(x)+1<<fractionBits) >= 2<<fractionBits }
