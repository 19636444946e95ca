package throng_test

import (
	"errors"
	"math"
	"math/big"
	"reflect"
	"testing"

	"github.com/throng/throng"

	"github.com/throng/throng/internal/testing/throngtest"
)

type celsius float32

func TestConvert(t *testing.T) {
	tests := map[string]func(*testing.T, *throng.Device){
		"int": testConvert[int], "int8": testConvert[int8], "int16": testConvert[int16], "int32": testConvert[int32], "int64": testConvert[int64],
		"uint": testConvert[uint], "uint8": testConvert[uint8], "uint16": testConvert[uint16], "uint32": testConvert[uint32], "uint64": testConvert[uint64],
		"uintptr": testConvert[uintptr], "float32": testConvert[float32], "float64": testConvert[float64], "celsius": testConvert[celsius],
	}
	if !throngtest.Compiled && !throngtest.Full() {
		onDevice(t, "host", tests)
		return
	}
	onEachDevice(t, tests)
}

// boundaries returns the values of T at and around the ends of every type.
func boundaries[T throng.Number]() []T {
	var values []T
	for _, exponent := range []int{0, 7, 8, 15, 16, 31, 32, 63, 64} {
		power := uint64(1) << exponent
		for _, n := range []uint64{power - 1, power, power + 1} {
			values = append(values, T(n), -T(n))
		}
	}
	if !reflect.ValueOf(T(0)).CanFloat() {
		return values
	}
	const roundsToInfinity = math.MaxFloat32 + 0x1p103
	for _, x := range []float64{0, 1, 1 << 7, 1<<7 + 1, 1 << 8, 1 << 15, 1<<15 + 1, 1 << 16, 1 << 31, 1<<31 + 1, 1 << 32, 1 << 63, 1 << 64, roundsToInfinity, math.Inf(1), math.NaN()} {
		for _, towards := range []float64{0, x, math.Inf(1)} {
			near64, near32 := T(math.Nextafter(x, towards)), T(math.Nextafter32(float32(x), float32(towards)))
			values = append(values, near64, -near64, near32, -near32)
		}
	}
	return values
}

// expected returns the bits that converting v must give, or else the panic.
func expected(v reflect.Value, to reflect.Type) (bits uint64, message string) {
	const outOfRange = "throng.Convert: value out of range"
	exact := new(big.Float)
	switch {
	case v.CanInt():
		exact.SetInt64(v.Int())
	case v.CanUint():
		exact.SetUint64(v.Uint())
	case math.IsNaN(v.Float()):
		return 0, "throng.Convert: value is NaN"
	default:
		exact.SetFloat64(v.Float())
	}
	target := reflect.Zero(to)
	if target.CanFloat() {
		x, _ := exact.Float64()
		if to.Kind() == reflect.Float32 {
			narrow, _ := exact.Float32()
			x = float64(narrow)
		}
		if math.IsInf(x, 0) && !exact.IsInf() {
			return 0, outOfRange
		}
		return math.Float64bits(x), ""
	}
	switch whole, _ := exact.Int(nil); {
	case whole == nil:
	case target.CanInt() && whole.IsInt64() && !target.OverflowInt(whole.Int64()):
		return uint64(whole.Int64()), ""
	case target.CanUint() && whole.IsUint64() && !target.OverflowUint(whole.Uint64()):
		return whole.Uint64(), ""
	}
	return 0, outOfRange
}

func toInteger[To, From throng.Number](v From) uint64 { return uint64(throng.Convert[To](v)) }

func toFloat[To, From throng.Number](v From) uint64 {
	return math.Float64bits(float64(throng.Convert[To](v)))
}

func testConvert[From throng.Number](t *testing.T, dev *throng.Device) {
	zeros := []any{0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), uintptr(0), float32(0), 0.0, celsius(0)}
	// A table keeps all the conversions in one kernel.
	conversions := []func(From) uint64{
		toInteger[int, From], toInteger[int8, From], toInteger[int16, From], toInteger[int32, From], toInteger[int64, From],
		toInteger[uint, From], toInteger[uint8, From], toInteger[uint16, From], toInteger[uint32, From], toInteger[uint64, From],
		toInteger[uintptr, From], toFloat[float32, From], toFloat[float64, From], toFloat[celsius, From],
	}
	for to, zero := range zeros {
		for _, v := range boundaries[From]() {
			in, out, message := []From{v}, []uint64{0}, ""
			err := dev.For(1, func(i int) { out[i] = conversions[to](in[i]) })
			if p, ok := errors.AsType[*throng.PanicError](err); ok {
				out[0], message = 0, p.Message
			} else if err != nil {
				t.Fatal(err)
			}
			if bits, want := expected(reflect.ValueOf(v), reflect.TypeOf(zero)); out[0] != bits || message != want {
				t.Errorf("Convert[%T](%v) gives %#x %q, want %#x %q", zero, v, out[0], message, bits, want)
			}
		}
	}
}
