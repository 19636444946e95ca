// The OpenMP version of warp.go.

static inline float lerp(float a, float b, float t) { return a + (b - a) * t; }

void warp(int width, int height, int side, const float *sine, const float *cosine, const float *restrict src, float *restrict dst) {
    float s = *sine, c = *cosine, centre = side * 0.5f, last = side - 2;
    PARALLEL_FOR()
    for (int y = 0; y < height; y++) {
        float *out = dst + y * side, dy = y - centre;
        SIMD()
        for (int x = 0; x < width; x++) {
            float dx = x - centre;
            float u = CLAMP(centre + c * dx - s * dy, 0.0f, last), v = CLAMP(centre + s * dx + c * dy, 0.0f, last);
            int column = u, row = v, i = row * side + column;
            float top = lerp(src[i], src[i + 1], u - column), bottom = lerp(src[i + side], src[i + side + 1], u - column);
            out[x] = lerp(top, bottom, v - row);
        }
    }
}
