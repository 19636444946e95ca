// The ISPC version of filter.go.

#define RADIUS 3
#define TAPS 7

static inline float convolve(int x, uniform int y, uniform bool nearEdge, uniform int w, uniform int h,
                             const uniform float weights[], const uniform float src[]) {
    float sum = 0;
    for (uniform int j = 0; j < TAPS; j++) {
        const uniform float *uniform row = src + clamp(y + j - RADIUS, 0, h - 1) * w;
#pragma unroll
        for (uniform int i = 0; i < TAPS; i++) {
            if (nearEdge)
                sum += weights[j * TAPS + i] * row[clamp(x + i - RADIUS, 0, w - 1)];
            else
                sum += weights[j * TAPS + i] * (row + i - RADIUS)[x];
        }
    }
    return sum;
}

// Only the columns near the edges gather.
export void filter(uniform int lo, uniform int hi, uniform int w, uniform int h,
                   const uniform float weights[], const uniform float src[], uniform float dst[]) {
    for (uniform int y = lo; y < hi; y++) {
        uniform float *uniform out = dst + y * w;
        foreach (x = RADIUS ... w - RADIUS)
            out[x] = convolve(x, y, false, w, h, weights, src);
        foreach (i = 0 ... 2 * RADIUS) {
            int x = i < RADIUS ? i : w - 2 * RADIUS + i;
            out[x] = convolve(x, y, true, w, h, weights, src);
        }
    }
}
