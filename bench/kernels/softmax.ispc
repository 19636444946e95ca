// The ISPC version of softmax.go.

#include "gang.isph"

// Lanes run along a row, except for the sums, which must keep their order. A gang's rows stay in the cache meanwhile.
export void softmax(uniform int lo, uniform int hi, uniform int width, const uniform float scores[], uniform float weights[]) {
    for (uniform int first = lo; first < hi; first += programCount) {
        uniform int rows = min(hi - first, programCount);
        uniform float *uniform block = weights + first * width;
        for (uniform int i = 0; i < rows; i++) {
            const uniform float *uniform from = scores + (first + i) * width;
            float peak = from[0];
            GANGS(x, 0, width)
                peak = max(peak, AT(from + x));
            uniform float largest = reduce_max(peak);
            GANGS(x, 0, width)
                AT(block + i * width + x) = exp(AT(from + x) - largest);
        }
        float sums = 0;
        if (rows == programCount) {
            EACH_COLUMN(block, width, k, v, sums += v);
        } else if (programIndex < rows) {
            for (uniform int k = 0; k < width; k++)
                sums += block[programIndex * width + k];
        }
        for (uniform int i = 0; i < rows; i++) {
            uniform float *uniform out = block + i * width;
            uniform float sum = extract(sums, i);
            foreach (x = 0 ... width)
                out[x] /= sum;
        }
    }
}
