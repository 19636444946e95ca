// The OpenMP version of filter.go.

#define RADIUS 3
#define TAPS 7

// A row of taps at a time, so that its weights stay in registers. Only the columns near the edges clamp.
void filter(int width, int height, int w, int h, const float *restrict weights, const float *restrict src, float *restrict dst) {
    PARALLEL_FOR()
    for (int y = 0; y < height; y++) {
        float *out = dst + y * w;
        memset(out, 0, width * sizeof *out);
        for (int j = 0; j < TAPS; j++) {
            const float *row = src + CLAMP(y + j - RADIUS, 0, h - 1) * w;
            float k[TAPS];
            memcpy(k, weights + j * TAPS, sizeof k);
            SIMD()
            for (long x = RADIUS; x < w - RADIUS; x++)
                out[x] = out[x] + k[0] * row[x - 3] + k[1] * row[x - 2] + k[2] * row[x - 1] + k[3] * row[x] +
                         k[4] * row[x + 1] + k[5] * row[x + 2] + k[6] * row[x + 3];
            for (int edge = 0; edge < 2 * RADIUS; edge++) {
                int x = edge < RADIUS ? edge : w - 2 * RADIUS + edge;
                for (int i = 0; i < TAPS; i++)
                    out[x] += k[i] * row[CLAMP(x + i - RADIUS, 0, w - 1)];
            }
        }
    }
}
