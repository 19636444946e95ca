package conformance

// Float32 math is chosen by what is computed, so all spellings of it give the same bits.

import (
	"errors"
	"fmt"
	"math"

	"github.com/throng/throng"
	"github.com/throng/throng/f32"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func precisionCases() []Case {
	return []Case{{"Float32ThroughHelpers", float32ThroughHelpers}, agrees("Float64StaysWide", float64StaysWide)}
}

func sine(x float64) float64 { return math.Sin(x) }

func sineOf[T ~float32 | ~float64](x T) T { return T(math.Sin(float64(x))) }

type radians float64

func (r radians) sine() float64 { return math.Sin(float64(r)) }

func float32ThroughHelpers(dev *throng.Device) error {
	spellings := []struct {
		name string
		f    func(x float32, i int) float32
	}{
		{"f32.Sin", func(x float32, _ int) float32 { return f32.Sin(x) }},
		{"a helper", func(x float32, _ int) float32 { return float32(sine(float64(x))) }},
		{"a generic helper", func(x float32, _ int) float32 { return float32(sineOf(float64(x))) }},
		{"Sincos", func(x float32, _ int) float32 { s, _ := math.Sincos(float64(x)); return float32(s) }},
		{"a func value", func(x float32, i int) float32 {
			return float32([]func(float64) float64{math.Sin, sine}[i&1](float64(x)))
		}},
		{"an interface", func(x float32, i int) float32 {
			r := radians(x)
			return float32([]interface{ sine() float64 }{r, &r}[i&1].sine())
		}},
		{"a branch", func(x float32, i int) float32 {
			s := 0.1
			if i >= 0 && x < 1e9 {
				s = math.Sin(float64(x))
			}
			return float32(s)
		}},
		{"a loop", func(x float32, i int) float32 {
			var argument, s float64
			for range 2 + i&1 {
				argument, s = float64(x), math.Sin(argument)
			}
			return float32(s)
		}},
		{"an array", func(x float32, i int) float32 {
			var in, out [4]float64
			in[i&3] = float64(x)
			out[i&3] = math.Sin(in[i%4])
			return float32(out[i%4])
		}},
		{"a result that is also used whole", func(x float32, _ int) float32 {
			s := math.Sin(float64(x))
			if s*s > 2 {
				return 0
			}
			return float32(s)
		}},
	}
	var table []func(float32, int) float32
	for _, s := range spellings {
		table = append(table, s.f)
	}
	const n = 200
	got, want := make([]float32, n*len(table)), make([]float32, n)
	if err := dev.For2(n, len(table), func(i, k int) {
		x := float32(i) * 0.37
		if got[k*n+i] = table[k](x, i); k == 0 {
			want[i] = float32(math.Sin(float64(x)))
		}
	}); err != nil {
		return err
	}
	var errs []error
	for k, s := range spellings {
		for i := range n {
			if got[k*n+i] != want[i] {
				errs = append(errs, fmt.Errorf("through %s, sine %d is %v, want %v", s.name, i, got[k*n+i], want[i]))
				break
			}
		}
	}
	return errors.Join(errs...)
}

// Mod is exact, so plain Go is the oracle, and narrowing an operand or a result would show.
func float64StaysWide(r *oracle.Run) {
	const n = 64
	narrow, wide := make([][4]float32, n), make([]float64, n)
	for i := range wide {
		wide[i] = float64(i) + 1e6/3
	}
	r.For(n, func(i int) {
		x := float32(i) + 1e6
		mixed := float64(x)
		if i&1 == 0 {
			mixed = wide[i]
		}
		var kept [2]float64
		kept[0], kept[i&1] = float64(x), wide[i]
		for k, operand := range [...]float64{mixed, kept[i>>1&1]} {
			narrow[i][k] = float32(math.Mod(operand, 3))
		}
		narrow[i][2] = float32(math.Mod(float64(x), 0.1))
		scaled := math.Ldexp(float64(x), 200)
		narrow[i][3], wide[i] = float32(scaled), scaled
	})
	r.Check(narrow, wide)
}
