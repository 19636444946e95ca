package conformance

// Go's spelling of float32 math, held to the bounds in docs/math.md.

import (
	"errors"
	"fmt"
	"math"

	"github.com/throng/throng"
	"github.com/throng/throng/f32"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

type func32 struct {
	name string
	ulps int64
	f    func(x, y float32, n int) float32
}

// A group32 is the functions that share a kernel.
type group32 struct {
	name  string
	funcs []func32
}

func math32Cases() []Case {
	var cases []Case
	for _, g := range append(math32Groups(), otherSpellings()) {
		cases = append(cases, Case{g.name, g.run})
	}
	return cases
}

func math32Groups() []group32 {
	return []group32{
		{"Float32Exact", []func32{
			{"Sqrt", 0, func(x, _ float32, _ int) float32 { return float32(math.Sqrt(float64(x))) }},
			{"Abs", 0, func(x, _ float32, _ int) float32 { return float32(math.Abs(float64(x))) }},
			{"Copysign", 0, func(x, y float32, _ int) float32 { return float32(math.Copysign(float64(x), float64(y))) }},
			{"Min", 0, func(x, y float32, _ int) float32 { return float32(math.Min(float64(x), float64(y))) }},
			{"Max", 0, func(x, y float32, _ int) float32 { return float32(math.Max(float64(x), float64(y))) }},
			{"Floor", 0, func(x, _ float32, _ int) float32 { return float32(math.Floor(float64(x))) }},
			{"Ceil", 0, func(x, _ float32, _ int) float32 { return float32(math.Ceil(float64(x))) }},
			{"Trunc", 0, func(x, _ float32, _ int) float32 { return float32(math.Trunc(float64(x))) }},
			{"Round", 0, func(x, _ float32, _ int) float32 { return float32(math.Round(float64(x))) }},
			{"RoundToEven", 0, func(x, _ float32, _ int) float32 { return float32(math.RoundToEven(float64(x))) }},
			{"Mod", 0, func(x, y float32, _ int) float32 { return float32(math.Mod(float64(x), float64(y))) }},
			{"Remainder", 0, func(x, y float32, _ int) float32 { return float32(math.Remainder(float64(x), float64(y))) }},
			{"Dim", 0, func(x, y float32, _ int) float32 { return float32(math.Dim(float64(x), float64(y))) }},
			{"Logb", 0, func(x, _ float32, _ int) float32 { return float32(math.Logb(float64(x))) }},
			{"Ldexp", 0, func(x, _ float32, n int) float32 { return float32(math.Ldexp(float64(x), n)) }},
		}},
		{"Float32Exponential", []func32{
			{"Exp", 2, func(x, _ float32, _ int) float32 { return float32(math.Exp(float64(x))) }},
			{"Exp2", 2, func(x, _ float32, _ int) float32 { return float32(math.Exp2(float64(x))) }},
			{"Expm1", 3, func(x, _ float32, _ int) float32 { return float32(math.Expm1(float64(x))) }},
			{"Log", 2, func(x, _ float32, _ int) float32 { return float32(math.Log(float64(x))) }},
			{"Log2", 3, func(x, _ float32, _ int) float32 { return float32(math.Log2(float64(x))) }},
			{"Log10", 3, func(x, _ float32, _ int) float32 { return float32(math.Log10(float64(x))) }},
			{"Log1p", 2, func(x, _ float32, _ int) float32 { return float32(math.Log1p(float64(x))) }},
			{"Pow", 2, func(x, y float32, _ int) float32 { return float32(math.Pow(float64(x), float64(y))) }},
			{"Cbrt", 1, func(x, _ float32, _ int) float32 { return float32(math.Cbrt(float64(x))) }},
			{"Hypot", 2, func(x, y float32, _ int) float32 { return float32(math.Hypot(float64(x), float64(y))) }},
		}},
		{"Float32Trigonometric", []func32{
			{"Sin", 2, func(x, _ float32, _ int) float32 { return float32(math.Sin(float64(x))) }},
			{"Sincos", 2, func(x, _ float32, _ int) float32 { _, cos := math.Sincos(float64(x)); return float32(cos) }},
			{"Cos", 2, func(x, _ float32, _ int) float32 { return float32(math.Cos(float64(x))) }},
			{"Tan", 4, func(x, _ float32, _ int) float32 { return float32(math.Tan(float64(x))) }},
			{"Asin", 3, func(x, _ float32, _ int) float32 { return float32(math.Asin(float64(x))) }},
			{"Acos", 2, func(x, _ float32, _ int) float32 { return float32(math.Acos(float64(x))) }},
			{"Atan", 2, func(x, _ float32, _ int) float32 { return float32(math.Atan(float64(x))) }},
			{"Atan2", 3, func(x, y float32, _ int) float32 { return float32(math.Atan2(float64(x), float64(y))) }},
		}},
		{"Float32Hyperbolic", []func32{
			{"Sinh", 3, func(x, _ float32, _ int) float32 { return float32(math.Sinh(float64(x))) }},
			{"Cosh", 2, func(x, _ float32, _ int) float32 { return float32(math.Cosh(float64(x))) }},
			{"Tanh", 3, func(x, _ float32, _ int) float32 { return float32(math.Tanh(float64(x))) }},
			{"Asinh", 3, func(x, _ float32, _ int) float32 { return float32(math.Asinh(float64(x))) }},
			{"Acosh", 3, func(x, _ float32, _ int) float32 { return float32(math.Acosh(float64(x))) }},
			{"Atanh", 3, func(x, _ float32, _ int) float32 { return float32(math.Atanh(float64(x))) }},
			{"Erf", 2, func(x, _ float32, _ int) float32 { return float32(math.Erf(float64(x))) }},
			{"Erfc", 4, func(x, _ float32, _ int) float32 { return float32(math.Erfc(float64(x))) }},
		}},
	}
}

func otherSpellings() group32 {
	return group32{"Float32Spellings", []func32{
		{"f32.Sqrt", 0, func(x, _ float32, _ int) float32 { return f32.Sqrt(x) }},
		{"f32.Exp", 2, func(x, _ float32, _ int) float32 { return f32.Exp(x) }},
		{"f32.Sincos", 2, func(x, _ float32, _ int) float32 { _, cos := f32.Sincos(x); return cos }},
		{"Pow of a constant", 0, func(x, _ float32, _ int) float32 { return float32(math.Pow(float64(x), 2)) }},
		{"Round to int32", 0, func(x, _ float32, _ int) float32 {
			if x >= -1<<31 && x < 1<<31 {
				return float32(int32(math.Round(float64(x))))
			}
			return 0
		}},
		// These are not float32 math, and narrowing them would show.
		{"Sqrt of a float64", 0, func(x, y float32, _ int) float32 { return float32(math.Sqrt(float64(x) * float64(y))) }},
		{"Floor of a float64", 0, func(x, _ float32, _ int) float32 { return float32(math.Floor(float64(x) - 1e-9)) }},
		{"Sqrt used as a float64", 0, func(x, y float32, _ int) float32 { return float32(math.Sqrt(float64(x)) - float64(y)) }},
	}}
}

func (g group32) run(dev *throng.Device) error {
	var table []func(x, y float32, n int) float32
	for _, f := range g.funcs {
		table = append(table, f.f)
	}
	var x, y []float32
	var n []int
	for _, a := range mathOperands(dev) {
		x, y, n = append(x, float32(a.x)), append(y, float32(a.y)), append(n, a.n)
	}
	flushes := flushesDenormals(dev)
	// A value that near the denormals may have been through them.
	excused := func(v float32) bool { return flushes && v != 0 && max(v, -v) < 0x1p-100 }
	var errs []error
	for k, f := range g.funcs {
		out := make([]float32, len(x))
		if err := dev.For(len(out), func(i int) { out[i] = table[k](x[i], y[i], n[i]) }); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		for i, got := range out {
			if want := f.f(x[i], y[i], n[i]); !near32(got, want, f.ulps) && !excused(x[i]) && !excused(y[i]) && !excused(want) {
				errs = append(errs, fmt.Errorf("%s with x = %v, y = %v, n = %d: got %v, want %v within %d ulps", f.name, x[i], y[i], n[i], got, want, f.ulps))
				break
			}
		}
	}
	return errors.Join(errs...)
}

// near32 counts an infinity as the float after the largest. Signs must be equal, even of zeros.
func near32(got, want float32, ulps int64) bool {
	if got != got || want != want {
		return oracle.SameFloat(float64(got), float64(want))
	}
	distance := int64(math.Float32bits(got)) - int64(math.Float32bits(want))
	return max(distance, -distance) <= ulps
}
