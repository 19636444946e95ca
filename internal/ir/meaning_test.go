package ir

import (
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// edges returns the bits of a type's awkward values.
func edges(t Type) []int64 {
	var all []int64
	switch {
	case t == Bool:
		return []int64{0, 1}
	case t.IsInt():
		// The last rounds wrongly to float32 by way of float64.
		for _, n := range []int64{0, 1, 2, 3, 8, 31, 32, 63, 64, 255, 1<<24 + 1, 1<<31 - 1, 1 << 31, 1 << 32, math.MaxInt64, math.MinInt64, 1<<60 + 1<<36 + 1} {
			all = append(all, constOf(t, n).Bits, constOf(t, -n).Bits)
		}
	default:
		for _, x := range []float64{
			0, 0.1, 0.49999999999999994, 0.5, 1, 1.5, 2, 2.5, 3, 1<<23 + 1, 1<<24 + 1, 1 << 31, 1 << 63, 1 << 64, 0x1p-127, 0x1p127,
			math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat64, math.MaxFloat32, math.MaxFloat64, math.Inf(1), math.NaN(),
		} {
			all = append(all, floatOf(t, x).Bits, floatOf(t, -x).Bits)
		}
	}
	return all
}

func constOf(t Type, n int64) *Value {
	if t.Size() == 4 {
		n = int64(int32(n))
	}
	return &Value{Type: t, IsConst: true, Bits: n}
}

func floatOf(t Type, x float64) *Value {
	if t == F32 {
		return constOf(t, int64(math.Float32bits(float32(x))))
	}
	return constOf(t, int64(math.Float64bits(x)))
}

func boolOf(c bool) *Value {
	if c {
		return constOf(Bool, 1)
	}
	return constOf(Bool, 0)
}

// same ignores the payloads of NaNs, which Go leaves open.
func same(x, y *Value) bool {
	return x.Type == y.Type && (x.Bits == y.Bits || x.Type.IsFloat() && math.IsNaN(x.Float()) && math.IsNaN(y.Float()))
}

func show(values ...*Value) (text string) {
	for _, v := range values {
		text += " " + new(printer).value(v)
	}
	return text
}

func expect(t *testing.T, want *Value, op Op, args ...*Value) {
	t.Helper()
	if got, ok := Eval(op, want.Type, args); !ok || !same(&Value{Type: want.Type, Bits: got}, want) {
		t.Errorf("%s%s = %#x, %t, want%s", op, show(args...), got, ok, show(want))
	}
}

func TestEvalIntegers(t *testing.T) {
	testEvalIntegers[int32, uint32](t, I32)
	testEvalIntegers[int64, uint64](t, I64)
}

func testEvalIntegers[S int32 | int64, U uint32 | uint64](t *testing.T, typ Type) {
	width := int(typ.Bits())
	for _, i := range edges(typ) {
		x, a := S(i), constOf(typ, i)
		expect(t, constOf(typ, int64(bits.LeadingZeros64(uint64(U(x)))-64+width)), Clz, a)
		expect(t, constOf(typ, int64(bits.OnesCount64(uint64(U(^x&(x-1)))))), Ctz, a)
		expect(t, constOf(typ, int64(bits.OnesCount64(uint64(U(x))))), Popcount, a)
		expect(t, floatOf(F32, float64(float32(x))), SToF, a)
		expect(t, floatOf(F32, float64(float32(U(x)))), UToF, a)
		expect(t, floatOf(F64, float64(x)), SToF, a)
		expect(t, floatOf(F64, float64(U(x))), UToF, a)
		if typ == I32 {
			expect(t, constOf(I64, int64(x)), SExt, a)
			expect(t, constOf(I64, int64(U(x))), ZExt, a)
		} else {
			expect(t, constOf(I32, int64(int32(x))), Wrap, a)
		}
		for _, j := range edges(typ) {
			y, b := S(j), constOf(typ, j)
			count := U(y) % U(width)
			results := map[Op]S{
				Add: x + y, Sub: x - y, Mul: x * y, And: x & y, Or: x | y, Xor: x ^ y,
				Shl: x << count, ShrS: x >> count, ShrU: S(U(x) >> count),
				MinS: min(x, y), MaxS: max(x, y), MinU: S(min(U(x), U(y))), MaxU: S(max(U(x), U(y))),
			}
			results[DivS], results[RemS], results[DivU], results[RemU] = 0, 0, 0, 0
			if y != 0 {
				results[DivS], results[RemS], results[DivU], results[RemU] = x/y, x%y, S(U(x)/U(y)), S(U(x)%U(y))
			}
			for op, want := range results {
				expect(t, constOf(typ, int64(want)), op, a, b)
			}
			for op, want := range map[Op]bool{Eq: x == y, Ne: x != y, LtS: x < y, LeS: x <= y, LtU: U(x) < U(y), LeU: U(x) <= U(y)} {
				expect(t, boolOf(want), op, a, b)
			}
			expect(t, a, Select, boolOf(true), a, b)
			expect(t, b, Select, boolOf(false), a, b)
		}
	}
}

func TestEvalFloats(t *testing.T) {
	testEvalFloats[float32](t, F32)
	testEvalFloats[float64](t, F64)
}

func testEvalFloats[F float32 | float64](t *testing.T, typ Type) {
	for _, i := range edges(typ) {
		a := constOf(typ, i)
		x := F(a.Float())
		for op, f := range map[Op]func(float64) float64{
			FAbs: math.Abs, Sqrt: math.Sqrt, Floor: math.Floor, Ceil: math.Ceil, Trunc: math.Trunc, Round: math.Round, RoundEven: math.RoundToEven,
		} {
			expect(t, floatOf(typ, f(float64(x))), op, a)
		}
		expect(t, floatOf(typ, float64(-x)), FNeg, a)
		expect(t, constOf(typ.Int(), i), Bitcast, a)
		if typ == F32 {
			expect(t, floatOf(F64, float64(x)), FExt, a)
		} else {
			expect(t, floatOf(F32, float64(float32(x))), FRound, a)
		}
		if x > -1<<31 && x < 1<<31 {
			expect(t, constOf(I32, int64(int32(x))), FToS, a)
		}
		if x > -1<<63 && x < 1<<63 {
			expect(t, constOf(I64, int64(x)), FToS, a)
		}
		if x >= 0 && x < 1<<64 {
			expect(t, constOf(I64, int64(uint64(x))), FToU, a)
		}
		for _, j := range edges(typ) {
			b := constOf(typ, j)
			y := F(b.Float())
			for op, want := range map[Op]F{
				FAdd: x + y, FSub: x - y, FMul: x * y, FDiv: x / y, FMin: min(x, y), FMax: max(x, y),
				Copysign: F(math.Copysign(float64(x), float64(y))),
			} {
				expect(t, floatOf(typ, float64(want)), op, a, b)
			}
			for op, want := range map[Op]bool{FEq: x == y, FNe: x != y, FLt: x < y, FLe: x <= y} {
				expect(t, boolOf(want), op, a, b)
			}
		}
	}
}

func TestFloatsThatDoNotFit(t *testing.T) {
	expect(t, constOf(I32, math.MinInt32), FToS, floatOf(F64, 1<<31))
	expect(t, constOf(I64, math.MinInt64), FToS, floatOf(F32, math.NaN()))
	expect(t, constOf(I64, math.MinInt64), FToU, floatOf(F64, -1))
	expect(t, constOf(I64, math.MinInt64), FToU, floatOf(F32, 1<<64))
}

func TestEvalNeedsConstantsAndArithmetic(t *testing.T) {
	if got, ok := Eval(Add, I32, []*Value{{Type: I32}, constOf(I32, 1)}); ok {
		t.Errorf("the sum of a variable is %d", got)
	}
	if got, ok := Eval(Load, I32, []*Value{constOf(I64, 0)}); ok {
		t.Errorf("a load is %d", got)
	}
}

func TestFMARoundsOnce(t *testing.T) {
	exact := func(x float32) *big.Float { return new(big.Float).SetPrec(600).SetFloat64(float64(x)) }
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		// A product that is a tie, and an addend too small for float64 to keep beside it.
		x, y := float32(1<<12+rng.IntN(1<<11)), float32(1<<12+rng.IntN(1<<11))
		z := float32(math.Ldexp(rng.NormFloat64(), rng.IntN(90)-60))
		product := exact(x).Mul(exact(x), exact(y))
		want, _ := product.Add(product, exact(z)).Float32()
		expect(t, floatOf(F32, float64(want)), FMA, floatOf(F32, float64(x)), floatOf(F32, float64(y)), floatOf(F32, float64(z)))
	}
}

func TestEveryOperationHasARow(t *testing.T) {
	for op := Invalid + 1; op < numOps; op++ {
		if row := ops[op]; row.name == "" || row.forms == 0 || opsByName()[row.name] != op {
			t.Errorf("operation %d, after %s, has no row of its own", op, op-1)
		} else if op.Is(Lanewise) && len(slices.Collect(op.Instances())) == 0 {
			t.Errorf("%s takes no types", op)
		}
	}
}

// Passes trust these columns.
func TestPropertiesHold(t *testing.T) {
	for op := range Ops(everyForm) {
		if !op.Is(Commutative | LowBits) {
			continue
		}
		for in := range op.Instances() {
			from, to := in.Args[0].Type, in.Result().Type
			for _, x := range edges(from) {
				for _, y := range edges(from) {
					got := op.Apply(from, to, x, y, 0)
					if op.Is(Commutative) && !same(constOf(to, got), constOf(to, op.Apply(from, to, y, x, 0))) {
						t.Fatalf("%s of %s does not commute: %#x %#x", op, from, x, y)
					}
					if op.Is(LowBits) && from.IsInt() && I16.Normalise(got) != op.Apply(I16, I16, I16.Normalise(x), I16.Normalise(y), 0) {
						t.Fatalf("the low bits of %s of %s depend on others: %#x %#x", op, from, x, y)
					}
				}
			}
		}
	}
}
