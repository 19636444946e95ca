// This file checks each function against its namesake in package math.

package f32

import (
	"math"
	"testing"
)

var inputs = []float32{
	0, float32(math.Copysign(0, -1)), 0.3, -0.7, 1, -1, 1.5, 2.5, -3.5, 100,
	math.SmallestNonzeroFloat32, math.MaxFloat32, -math.MaxFloat32,
	float32(math.Inf(1)), float32(math.Inf(-1)), float32(math.NaN()),
}

func check(t *testing.T, got float32, want float64, name string, args ...any) {
	t.Helper()
	same := math.Float32bits(got) == math.Float32bits(float32(want))
	if math.IsNaN(want) {
		same = math.IsNaN(float64(got))
	}
	if !same {
		t.Errorf("%s%v = %g, want %g", name, args, got, float32(want))
	}
}

func TestUnary(t *testing.T) {
	for name, f := range map[string]struct {
		got  func(float32) float32
		want func(float64) float64
	}{
		"Abs":         {Abs, math.Abs},
		"Acos":        {Acos, math.Acos},
		"Acosh":       {Acosh, math.Acosh},
		"Asin":        {Asin, math.Asin},
		"Asinh":       {Asinh, math.Asinh},
		"Atan":        {Atan, math.Atan},
		"Atanh":       {Atanh, math.Atanh},
		"Cbrt":        {Cbrt, math.Cbrt},
		"Ceil":        {Ceil, math.Ceil},
		"Cos":         {Cos, math.Cos},
		"Cosh":        {Cosh, math.Cosh},
		"Erf":         {Erf, math.Erf},
		"Erfc":        {Erfc, math.Erfc},
		"Exp":         {Exp, math.Exp},
		"Exp2":        {Exp2, math.Exp2},
		"Expm1":       {Expm1, math.Expm1},
		"Floor":       {Floor, math.Floor},
		"Log":         {Log, math.Log},
		"Log10":       {Log10, math.Log10},
		"Log1p":       {Log1p, math.Log1p},
		"Log2":        {Log2, math.Log2},
		"Logb":        {Logb, math.Logb},
		"Round":       {Round, math.Round},
		"RoundToEven": {RoundToEven, math.RoundToEven},
		"Sin":         {Sin, math.Sin},
		"Sinh":        {Sinh, math.Sinh},
		"Sqrt":        {Sqrt, math.Sqrt},
		"Tan":         {Tan, math.Tan},
		"Tanh":        {Tanh, math.Tanh},
		"Trunc":       {Trunc, math.Trunc},
	} {
		for _, x := range inputs {
			check(t, f.got(x), f.want(float64(x)), name, x)
		}
	}
}

func TestBinary(t *testing.T) {
	for name, f := range map[string]struct {
		got  func(x, y float32) float32
		want func(x, y float64) float64
	}{
		"Atan2":     {Atan2, math.Atan2},
		"Copysign":  {Copysign, math.Copysign},
		"Dim":       {Dim, math.Dim},
		"Hypot":     {Hypot, math.Hypot},
		"Max":       {Max, math.Max},
		"Min":       {Min, math.Min},
		"Mod":       {Mod, math.Mod},
		"Pow":       {Pow, math.Pow},
		"Remainder": {Remainder, math.Remainder},
	} {
		for _, x := range inputs {
			for _, y := range inputs {
				check(t, f.got(x, y), f.want(float64(x), float64(y)), name, x, y)
			}
		}
	}
}

func TestLdexp(t *testing.T) {
	for _, x := range inputs {
		for _, exp := range []int{-200, -1, 0, 3, 200} {
			check(t, Ldexp(x, exp), math.Ldexp(float64(x), exp), "Ldexp", x, exp)
		}
	}
}

func TestSincos(t *testing.T) {
	for _, x := range inputs {
		sin, cos := Sincos(x)
		check(t, sin, math.Sin(float64(x)), "sine of Sincos", x)
		check(t, cos, math.Cos(float64(x)), "cosine of Sincos", x)
	}
}

func TestSpecialValues(t *testing.T) {
	check(t, NaN(), math.NaN(), "NaN")
	for sign := -1; sign <= 1; sign++ {
		check(t, Inf(sign), math.Inf(sign), "Inf", sign)
		for _, x := range inputs {
			if got := IsInf(x, sign); got != math.IsInf(float64(x), sign) {
				t.Errorf("IsInf(%g, %d) = %v", x, sign, got)
			}
		}
	}
	for _, x := range inputs {
		if got := IsNaN(x); got != math.IsNaN(float64(x)) {
			t.Errorf("IsNaN(%g) = %v", x, got)
		}
		if got := Signbit(x); got != math.Signbit(float64(x)) {
			t.Errorf("Signbit(%g) = %v", x, got)
		}
	}
}
