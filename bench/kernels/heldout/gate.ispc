// The ISPC version of gate.go.

#include "../gang.isph"

// Go multiplies complex64 in float64.
static inline float times(double re, double im, double v, double swapped) { return re * v + im * swapped; }

// A lane takes a real or an imaginary part, and a gang never spans two blocks.
export void gate(uniform int lo, uniform int hi, uniform int qubit, const uniform float m[], uniform float state[]) {
    double re[4], im[4];
    for (uniform int k = 0; k < 4; k++) {
        re[k] = m[2 * k];
        im[k] = select((programIndex & 1) == 0, -m[2 * k + 1], m[2 * k + 1]);
    }
    uniform int64 stride = (uniform int64)2 << qubit;
    for (uniform int64 i = 2 * lo; i < 2 * hi; i += programCount) {
        uniform float *uniform zero = state + i + (i & -stride);
        double a = AT(zero), b = AT(zero + stride);
        double aSwapped = shuffle(a, programIndex ^ 1), bSwapped = shuffle(b, programIndex ^ 1);
        AT(zero) = times(re[0], im[0], a, aSwapped) + times(re[1], im[1], b, bSwapped);
        AT(zero + stride) = times(re[2], im[2], a, aSwapped) + times(re[3], im[3], b, bSwapped);
    }
}
