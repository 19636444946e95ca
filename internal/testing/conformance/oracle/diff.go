package oracle

// Comparing results bit for bit.

import (
	"fmt"
	"math"
	"reflect"
)

// diff returns the path to the first difference and the two values there, or "".
func diff(got, want reflect.Value) string {
	switch want.Kind() {
	case reflect.Pointer:
		return diff(got.Elem(), want.Elem())
	case reflect.Struct:
		for k := range want.NumField() {
			if d := diff(got.Field(k), want.Field(k)); d != "" {
				return "." + want.Type().Field(k).Name + d
			}
		}
		return ""
	case reflect.Slice, reflect.Array:
		if got.Len() != want.Len() {
			return fmt.Sprintf(" has length %d, want %d", got.Len(), want.Len())
		}
		for k := range want.Len() {
			if d := diff(got.Index(k), want.Index(k)); d != "" {
				return fmt.Sprintf("[%d]%s", k, d)
			}
		}
		return ""
	case reflect.Float32, reflect.Float64:
		if SameFloat(got.Float(), want.Float()) {
			return ""
		}
	case reflect.Complex64, reflect.Complex128:
		if g, w := got.Complex(), want.Complex(); SameFloat(real(g), real(w)) && SameFloat(imag(g), imag(w)) {
			return ""
		}
	default:
		if got.Equal(want) {
			return ""
		}
	}
	return fmt.Sprintf(" = %v, want %v", got, want)
}

// SameFloat reports whether a and b have the same bits, or are both NaN.
func SameFloat(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}
