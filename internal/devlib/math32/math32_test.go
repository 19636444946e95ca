// This file holds each function to its bound in docs/math.md, with package math as the oracle.

package math32

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/throng/throng/internal/testing/throngtest"
)

var exhaustive = flag.Bool("exhaustive", false, "try every float32, and 100 times as many pairs; takes minutes for each function")

var unary = []struct {
	name  string
	got   func(float32) float32
	want  func(float64) float64
	bound int64
}{
	{"Exp", Exp, math.Exp, 2},
	{"Exp2", Exp2, math.Exp2, 2},
	{"Expm1", Expm1, math.Expm1, 3},
	{"Log", Log, math.Log, 2},
	{"Log2", Log2, math.Log2, 3},
	{"Log10", Log10, math.Log10, 3},
	{"Log1p", Log1p, math.Log1p, 2},
	{"Sin", Sin, math.Sin, 2},
	{"Cos", Cos, math.Cos, 2},
	{"Tan", Tan, math.Tan, 4},
	{"Asin", Asin, math.Asin, 3},
	{"Acos", Acos, math.Acos, 2},
	{"Atan", Atan, math.Atan, 2},
	{"Sinh", Sinh, math.Sinh, 3},
	{"Cosh", Cosh, math.Cosh, 2},
	{"Tanh", Tanh, math.Tanh, 3},
	{"Asinh", Asinh, math.Asinh, 3},
	{"Acosh", Acosh, math.Acosh, 3},
	{"Atanh", Atanh, math.Atanh, 3},
	{"Cbrt", Cbrt, math.Cbrt, 1},
	{"Erf", Erf, math.Erf, 2},
	{"Erfc", Erfc, math.Erfc, 4},
	{"Logb", Logb, math.Logb, 0},
}

var binary = []struct {
	name  string
	got   func(x, y float32) float32
	want  func(x, y float64) float64
	bound int64
}{
	{"Atan2", Atan2, math.Atan2, 3},
	{"Pow", Pow, math.Pow, 2},
	{"Hypot", Hypot, math.Hypot, 2},
	{"Mod", Mod, math.Mod, 0},
	{"Remainder", Remainder, math.Remainder, 0},
	{"Dim", Dim, math.Dim, 0},
}

// ulps counts the floats from a to b, infinity being the one after the largest.
// Unlike signs, even of zeros, and a NaN beside a number are far apart.
func ulps(a, b float32) int64 {
	switch {
	case a != a && b != b:
		return 0
	case a != a || b != b || (toBits(a)^toBits(b))&signBit != 0:
		return math.MaxInt64
	}
	d := int64(toBits(a)) - int64(toBits(b))
	return max(d, -d)
}

// isSpecial reports whether math's documentation might list x.
func isSpecial(x float32) bool { return x == 0 || !(abs(x) < inf()) }

// edges returns special values, the points where a function changes its method
// or its result leaves the normal range, and the neighbours of all these.
func edges(reach uint32) []float32 {
	var xs []float32
	for _, x := range []float32{
		0, minNormal, 0x1p-96, 0x1p-50, 0x1p-24, math.Ln2 / 2, math.Sqrt2 - 1, 0.5, math.Sqrt2 / 2, 1, math.Sqrt2,
		math.Pi / 4, math.Pi / 2, 2, 3, 4, 10, 10.0542, sinhNormal, expNormal, 87.33655, 88.72284, 89.415985, 103.97208,
		125, 126, 128, 150, radix, halfPiLimit, wholePiLimit, 0x1p22, 0x1p23, 0x1p24, asinhLarge, 0x1p64, 0x1p96, 0x1p127, inf(),
	} {
		for b := toBits(x) - reach; b != toBits(x)+reach+1; b++ {
			xs = append(xs, fromBits(b), -fromBits(b))
		}
	}
	return xs
}

// anyFloat draws evenly from all bit patterns.
func anyFloat(rng *rand.Rand) float32 { return fromBits(rng.Uint32()) }

// modestFloat draws from the magnitudes that programs mostly use.
func modestFloat(rng *rand.Rand) float32 {
	return fromBits(rng.Uint32()&(signBit|fractionMask) | (bias-6+rng.Uint32N(20))<<fractionBits)
}

func unaryInputs(yield func(float32) bool) {
	if *exhaustive {
		for b := range uint64(1 << 32) {
			yield(fromBits(uint32(b)))
		}
		return
	}
	for _, x := range edges(200) {
		yield(x)
	}
	// Near multiples of π/2 nearly all bits cancel. Of all floats, the last is nearest to one.
	for k := range samples(20_000) {
		yield(float32(float64(k) * (math.Pi / 2)))
	}
	yield(16367173 * 0x1p72)
	rng := rand.New(rand.NewPCG(1, 2))
	for range samples(200_000) {
		yield(anyFloat(rng))
		yield(modestFloat(rng))
	}
}

func binaryInputs(yield func(x, y float32) bool) {
	xs := edges(1)
	for _, x := range xs {
		for _, y := range xs {
			yield(x, y)
		}
	}
	n := 50_000
	if *exhaustive {
		n *= 100
	}
	rng := rand.New(rand.NewPCG(3, 4))
	for range n {
		x, y := anyFloat(rng), modestFloat(rng)
		yield(x, anyFloat(rng))
		yield(y, modestFloat(rng))
		yield(y, float32(rng.IntN(41)-20))
		// Whole quotients, and ties, at any magnitude.
		yield(x*float32(rng.IntN(4*radix))/2, x)
		// Powers that span the range of results, whatever the base.
		for _, base := range []float32{abs(x), 0.5 + 1.5*rng.Float32(), 1 + y*0x1p-17} {
			yield(base, float32((280*rng.Float64()-151)/math.Log2(float64(base))))
		}
	}
}

func TestUnary(t *testing.T) {
	for _, f := range unary {
		t.Run(f.name, func(t *testing.T) {
			var worst int64
			for x := range unaryInputs {
				got, want := f.got(x), float32(f.want(float64(x)))
				d := ulps(got, want)
				if d > f.bound || d > 0 && isSpecial(x) {
					t.Fatalf("%s(%g) = %g, want %g: %d ulps", f.name, x, got, want, d)
				}
				if (f.name == "Sin" || f.name == "Cos" || f.name == "Tanh" || f.name == "Erf") && abs(got) > 1 {
					t.Fatalf("%s(%g) = %g, outside [-1, 1]", f.name, x, got)
				}
				worst = max(worst, d)
			}
			t.Logf("worst error: %d ulps", worst)
		})
	}
}

func TestBinary(t *testing.T) {
	for _, f := range binary {
		t.Run(f.name, func(t *testing.T) {
			var worst int64
			for x, y := range binaryInputs {
				got, want := f.got(x, y), float32(f.want(float64(x), float64(y)))
				d := ulps(got, want)
				if d > f.bound || d > 0 && (isSpecial(x) || isSpecial(y)) {
					t.Fatalf("%s(%g, %g) = %g, want %g: %d ulps", f.name, x, y, got, want, d)
				}
				worst = max(worst, d)
			}
			t.Logf("worst error: %d ulps", worst)
		})
	}
}

func TestLdexp(t *testing.T) {
	xs := edges(2)
	rng := rand.New(rand.NewPCG(5, 6))
	for range 1000 {
		xs = append(xs, anyFloat(rng))
	}
	exponents := []int{-1 << 30, 1 << 30, math.MinInt / 2, math.MaxInt/2 + 1}
	for e := -310; e <= 310; e++ {
		exponents = append(exponents, e)
	}
	for _, x := range xs {
		for _, e := range exponents {
			if got, want := Ldexp(x, e), float32(math.Ldexp(float64(x), e)); ulps(got, want) != 0 {
				t.Fatalf("Ldexp(%g, %d) = %g, want %g", x, e, got, want)
			}
		}
	}
}

// Programs truncate these results, so being within an ulp is not enough.
func TestRoundNumbers(t *testing.T) {
	check := func(name string, x, got, want float32) {
		t.Helper()
		if got != want {
			t.Errorf("%s at %g = %g, want %g", name, x, got, want)
		}
	}
	for e := -149; e <= 127; e++ {
		n, p := float32(e), float32(math.Ldexp(1, e))
		check("Exp2", n, Exp2(n), p)
		check("Pow(2, y)", n, Pow(2, n), p)
		check("Log2", p, Log2(p), n)
	}
	for e := range 11 {
		n, p := float32(e), float32(math.Pow10(e))
		check("Log10", p, Log10(p), n)
	}
	for n := float32(1); n <= 256; n++ {
		check("Cbrt", n*n*n, Cbrt(n*n*n), n)
		check("Pow(x, 2)", n, Pow(n, 2), n*n)
	}
	check("Sin", math.Pi/2, Sin(math.Pi/2), 1)
	check("Cos", math.Pi, Cos(math.Pi), -1)
}

// samples returns how many of n random inputs to try.
func samples(n int) int {
	if throngtest.Full() {
		return n
	}
	return n / 20
}
