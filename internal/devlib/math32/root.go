// This file holds the cube root and the hypotenuse.

package math32

import "math"

// Cbrt returns the cube root of x.
func Cbrt(x float32) float32 {
	a, factor := abs(x), float32(1)
	if !(a >= 0x1p-96 && a <= 0x1p96) {
		switch {
		case a == 0 || !(a <= math.MaxFloat32):
			a, factor = 1, a
		case a < 1:
			a, factor = a*0x1p96, 0x1p-32
		default:
			a, factor = a*0x1p-96, 0x1p32
		}
	}
	// Work towards r = 1/∛a, which needs no division. A float's bits are roughly
	// its logarithm, so a third of them gives r to 4%.
	r := fromBits(0x54a23000 - uint32(int32(float32(int32(toBits(a)))*(1.0/3))))
	// Correct r by the series for 1/∛(1-e), and then the root by one Newton step.
	e := 1 - float32(a*r*(r*r))
	r = mulAdd(r*e, mulAdd(mulAdd(14.0/81, e, 2.0/9), e, 1.0/3), r)
	r2 := r * r
	y := float32(a * r2)
	y = mulAdd(a-float32(y*y*y), r2*(1.0/3), y)
	return mulSign(y*factor, x)
}

// Hypot returns √(x² + y²), without needless overflow or underflow.
func Hypot(x, y float32) float32 {
	sum := sumSquares(x, y)
	h := sqrt(sum)
	if !(sum >= 0x1p-100 && sum <= math.MaxFloat32) {
		var to, back float32 = 0x1p-70, 0x1p70
		if sum < 1 {
			to, back = 0x1p90, 0x1p-90
		}
		h = sqrt(sumSquares(x*to, y*to)) * back
		if abs(x) == inf() || abs(y) == inf() { // even if the other is NaN
			h = inf()
		}
	}
	return h
}

func sumSquares(x, y float32) float32 { return mulAdd(x, x, float32(y*y)) }
