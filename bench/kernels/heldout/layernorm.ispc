// The ISPC version of layernorm.go.

#include "../gang.isph"

// A lane takes a row for the sums, which must keep their order. Then lanes run along each row.
export void layernorm(uniform int lo, uniform int hi, uniform int width, const uniform float gain[], const uniform float bias[],
                      const uniform float x[], uniform float y[]) {
    GANGS(first, lo, hi) {
        float means = 0, variances = 0;
        EACH_COLUMN(x + first * width, width, k, v, means += v);
        means /= width;
        EACH_COLUMN(x + first * width, width, k, v, variances += (v - means) * (v - means));
        float scales = 1 / sqrt(variances / width + 1e-5f);
        for (uniform int i = 0; i < programCount; i++) {
            const uniform float *uniform row = x + (first + i) * width;
            uniform float *uniform out = y + (first + i) * width;
            uniform float mean = extract(means, i), scale = extract(scales, i);
            foreach (j = 0 ... width)
                out[j] = (row[j] - mean) * scale * gain[j] + bias[j];
        }
    }
}
