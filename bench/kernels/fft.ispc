// The ISPC version of fft.go.

#include "gang.isph"

// A gang never spans two blocks. Go multiplies complex64 in float64.
export void fft(uniform int lo, uniform int hi, uniform int span, const uniform float twiddles[],
                const uniform float src[], uniform float dst[]) {
    for (uniform int i = lo; i < hi;) {
        uniform int block = i / span;
        uniform int end = min(hi, (block + 1) * span);
        const uniform float *uniform a = src + 4 * block * span;
        const uniform float *uniform b = a + 2 * span;
        uniform float *uniform sums = dst + 4 * block * span;
        uniform float *uniform differences = sums + 2 * span;
        for (uniform int64 k = 2 * (i - block * span); i < end; i += programCount, k += 2 * programCount) {
            float b0 = AT(b + k), b1 = AT(b + k + programCount), w0 = AT(twiddles + k), w1 = AT(twiddles + k + programCount);
            double br = EVENS(b0, b1), bi = ODDS(b0, b1), wr = EVENS(w0, w1), wi = ODDS(w0, w1);
            float re = br * wr - bi * wi, im = br * wi + bi * wr;
            uniform float products[2 * programCount];
            STORE_PAIRS(&products[0], re, im);
            for (uniform int part = 0; part < 2 * programCount; part += programCount) {
                float left = AT(a + k + part), right = AT(&products[part]);
                AT(sums + k + part) = left + right;
                AT(differences + k + part) = left - right;
            }
        }
    }
}
