// The ISPC version of linear.go.

#include "gang.isph"

#define MAX_INPUTS 4096

// A lane takes two bytes at a time, and multiplies in 16 bits. The sum of two products is from -32512 to 32768,
// so its negation fits: the inputs are negated once. Their number is a multiple of 128.
export void linear(uniform int lo, uniform int hi, uniform int inputs, const uniform int16 weights[],
                   const uniform int16 x[], const uniform float scales[], uniform float y[]) {
    uniform int pairs = inputs / 2;
    uniform int16 evens[MAX_INPUTS / 2], odds[MAX_INPUTS / 2];
    foreach (k = 0 ... pairs) {
        evens[k] = -(int16)(int8)x[k];
        odds[k] = -(x[k] >> 8);
    }
    for (uniform int i = lo; i < hi; i++) {
        const uniform int16 *uniform row = weights + i * pairs;
        int sum = 0;
        for (uniform int64 k = 0; k < pairs; k += programCount) {
            int16 w = AT(row + k);
            sum += (int16)((int16)(int8)w * AT(&evens[k]) + (w >> 8) * AT(&odds[k]));
        }
        y[i] = -(uniform int)reduce_add(sum) * scales[i];
    }
}
