// Package forms has a small function for each form of Go that is lowered in a way of its own.
package forms

func wraps(x, y int8, z uint16) (int8, uint16) { return x*y - 1, ^z + 1 }

func divides(x, y int, u, v uint32) (int, int, uint32, uint32) { return x / y, x % y, u / v, u % v }

func shifts(x int32, u uint64, n int) (int32, int32, uint64) { return x << n, x >> n, u >> n }

func logic(x, y int, b bool) (int, int, int, bool) { return x &^ y, x | y, -x, !b }

func extremes(x, y int, u, v uint, f, g float32) (int, int, uint, uint, float32, float32) {
	return min(x, y), max(x, y), min(u, v), max(u, v), min(f, g), max(f, g)
}

func compares(x, y int, u, v uint) (bool, bool, bool, bool, bool, bool) {
	return x == y, x != y, x > y, x >= y, u < v, u <= v
}

func floats(x, y float64) (float64, bool, bool, bool, bool) {
	return -(x + y) * (x - y) / y, x == y, x != x, x > y, x <= y
}

func complexProduct(x, y complex64) complex64 { return x * y }

func integerConversions(x int32, u uint32, n int) (int, int, int16) { return int(x), int(u), int16(n) }

func floatConversions(n int, u uint64, f float32, d float64) (float32, float64, int32, uint64, float64, float32) {
	return float32(n), float64(u), int32(f), uint64(d), float64(f), float32(d)
}
