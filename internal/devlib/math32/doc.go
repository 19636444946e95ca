// Package math32 is the float32 math that kernels run. The compiler replaces
// float32(math.F(float64(x))) with the function of the same name here.
//
// All of it is inlined and run across SIMD lanes, so the common path of each
// function is straight-line 32-bit arithmetic with no tables, and special
// values wait behind a branch that is skipped when no lane takes it. There is no
// float64 but in the operations that the compiler does exactly in float32, such
// as Sqrt. Products that feed sums are rounded by a conversion, which stops Go
// from fusing them, so every machine gets the same bits.
//
// Polynomials are minimax fits by the Remez exchange algorithm, on the interval
// given beside each. Coefficients were rounded to float32 one at a time, lowest
// degree first, refitting the rest after each. A fit's error is relative, in
// units of 2⁻²⁴, unless it says ulps; it leaves out the rounding in evaluation.
// Terms are evaluated in pairs, which costs no more than Horner's rule and
// halves the chain of dependent operations.
package math32
