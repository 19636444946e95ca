package soft64

// Every function against the machine's own arithmetic.

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/throng/throng/internal/testing/throngtest"
)

var float, bitsOf = math.Float64frombits, math.Float64bits

// operands makes numbers that are likely to show a fault.
type operands struct{ *rand.Rand }

func seeded() operands { return operands{rand.New(rand.NewPCG(1, 2))} }

// pattern returns bits that often have long runs, which make ties and long carries.
func (g operands) pattern() uint64 {
	switch g.IntN(5) {
	case 0:
		return g.Uint64() << g.IntN(64)
	case 1:
		return g.Uint64() >> g.IntN(64)
	case 2:
		return g.ones()>>g.IntN(64) ^ g.ones()
	case 3:
		return g.nudge(g.Uint64() << g.IntN(64))
	}
	return g.Uint64()
}

func (g operands) ones() uint64 { return (1<<g.IntN(65) - 1) << g.IntN(64) }

func (g operands) nudge(x uint64) uint64 { return x + g.Uint64N(5) - 2 }

// scaled returns a number whose exponent is within spread of e.
func (g operands) scaled(e, spread int32) uint64 {
	e = min(max(e+g.Int32N(2*spread+1)-spread, 0), 0x7ff)
	return g.Uint64()&signBit | uint64(e)<<52 | g.pattern()&fraction
}

var landmarks = [...]int32{0, rebias - 23, rebias, bias / 2, bias, bias + 31, bias + 52, bias + 63, bias + 127, bias * 3 / 2, 0x7fe}

func (g operands) number() uint64 {
	switch g.IntN(4) {
	case 0:
		return g.scaled(bias, bias+1)
	case 1:
		return g.scaled(bias+20, 40)
	}
	return g.scaled(landmarks[g.IntN(len(landmarks))], 3)
}

// partner returns a number that overlaps or cancels x, or with which x gives a product or quotient of note.
func (g operands) partner(x uint64) uint64 {
	switch g.IntN(7) {
	case 0:
		return g.scaled(exponent(x), 2)
	case 1:
		return g.scaled(exponent(x), 120)
	case 2:
		return x ^ g.Uint64()&signBit ^ g.pattern()>>(12+g.IntN(52))
	case 3:
		return g.nudge(bitsOf(float(g.number()) / float(x)))
	case 4:
		return g.nudge(bitsOf(float(x) / float(g.number())))
	}
	return g.number()
}

func edges() (list []uint64) {
	for _, x := range []float64{
		0, 0x1p-1074, 0x1p-1022, 0x1p-537, 0x1p-150, 0x1p-149, 0x1p-126, 0x1p-53, 0.5, 1, 1.5, 2, 2.5, 3, 0x1p31, 0x1p51, 0x1p52,
		0x1p63, 0x1p64, math.MaxFloat32, 0x1.ffffffp127, 0x1p512, 0x1p970, 0x1p1023, math.Inf(1),
	} {
		for _, near := range []uint64{bitsOf(x) - 1, bitsOf(x), bitsOf(x) + 1} {
			list = append(list, near, near^signBit)
		}
	}
	return list
}

// expect fails unless got has the bits of want, or both are NaN.
func expect(t *testing.T, name string, got uint64, want float64, args ...uint64) {
	if got != bitsOf(want) && (!math.IsNaN(want) || !math.IsNaN(float(got))) {
		t.Fatalf("%s%#x = %#x, want %#x", name, append([]uint64{}, args...), got, bitsOf(want))
	}
}

func TestOneOperand(t *testing.T) {
	check := func(x uint64) {
		f := float(x)
		expect(t, "Sqrt", Sqrt(x), math.Sqrt(f), x)
		expect(t, "Floor", Floor(x), math.Floor(f), x)
		expect(t, "Ceil", Ceil(x), math.Ceil(f), x)
		expect(t, "Trunc", Trunc(x), math.Trunc(f), x)
		expect(t, "Round", Round(x), math.Round(f), x)
		expect(t, "RoundEven", RoundEven(x), math.RoundToEven(f), x)
		expect(t, "ToFloat32", bitsOf(float64(math.Float32frombits(ToFloat32(x)))), float64(float32(f)), x)
		if n := ToInt(x); f >= -1<<63 && f < 1<<63 && int64(n) != int64(f) || f >= 0 && f < 1<<64 && n != uint64(f) {
			t.Fatalf("ToInt(%v) = %#x", f, n)
		}
	}
	for _, x := range edges() {
		check(x)
	}
	g := seeded()
	for range samples(1_000_000) {
		x := g.number()
		check(x)
		check(g.nudge(bitsOf(float(x) * float(x))))
	}
}

func TestTwoOperands(t *testing.T) {
	check := func(x, y uint64) {
		f, g := float(x), float(y)
		expect(t, "Add", Add(x, y), f+g, x, y)
		expect(t, "Mul", Mul(x, y), f*g, x, y)
		expect(t, "Div", Div(x, y), f/g, x, y)
		expect(t, "Min", Min(x, y), min(f, g), x, y)
		expect(t, "Max", Max(x, y), max(f, g), x, y)
		if Equal(x, y) != (f == g) || Less(x, y) != (f < g) || LessEqual(x, y) != (f <= g) {
			t.Fatalf("%v and %v: Equal %v, Less %v, LessEqual %v", f, g, Equal(x, y), Less(x, y), LessEqual(x, y))
		}
	}
	list := edges()
	for _, x := range list {
		for _, y := range list {
			check(x, y)
		}
	}
	g := seeded()
	for range samples(4_000_000) {
		x := g.number()
		check(x, g.partner(x))
	}
}

func TestFMA(t *testing.T) {
	check := func(x, y, z uint64) {
		expect(t, "FMA", FMA(x, y, z), math.FMA(float(x), float(y), float(z)), x, y, z)
	}
	list := edges()
	for _, x := range list {
		for _, y := range list {
			for _, z := range list {
				check(x, y, z)
			}
		}
	}
	g := seeded()
	for range samples(2_000_000) {
		x := g.number()
		y := g.partner(x)
		rounded := bitsOf(float(x) * float(y))
		check(x, y, g.partner(rounded))
		check(x, y, g.nudge(rounded^signBit))
	}
}

func TestConversionsToFloat64(t *testing.T) {
	g := seeded()
	for range samples(1_000_000) {
		u := g.pattern()
		expect(t, "FromUint64", FromUint64(u), float64(u), u)
		expect(t, "FromInt64", FromInt64(int64(u)), float64(int64(u)), u)
		expect(t, "FromUint32", FromUint32(uint32(u)), float64(uint32(u)), u)
		expect(t, "FromInt32", FromInt32(int32(u)), float64(int32(u)), u)
		expect(t, "FromFloat32", FromFloat32(uint32(u)), float64(math.Float32frombits(uint32(u))), u)
	}
}

// samples returns how many of n random inputs to try.
func samples(n int) int {
	if throngtest.Full() {
		return n
	}
	return n / 20
}
