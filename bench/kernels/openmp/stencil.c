// The OpenMP version of stencil.go.

void stencil(int width, int height, int w, const float *restrict src, float *restrict dst) {
    PARALLEL_FOR()
    for (int y = 1; y <= height; y++) {
        const float *row = src + y * w + 1, *above = row - w, *below = row + w;
        float *out = dst + y * w + 1;
        SIMD()
        for (long x = 0; x < width; x++)
            out[x] = 0.5f * row[x] + 0.125f * (row[x - 1] + row[x + 1] + above[x] + below[x]);
    }
}
