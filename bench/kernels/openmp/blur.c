// The OpenMP version of blur.go.

// All four channels are treated alike, so a lane takes a byte and not a pixel.
void blur(int width, int height, int stride, const uint16_t *restrict weights, const uint8_t *restrict src, uint8_t *restrict dst) {
    PARALLEL_FOR()
    for (int y = 0; y < height; y++) {
        const uint8_t *a = src + y * stride, *b = a + stride, *c = b + stride;
        uint8_t *out = dst + (y + 1) * stride + 4;
        uint16_t w[9];
        memcpy(w, weights, sizeof w);
        SIMD()
        for (long x = 0; x < 4L * width; x++) {
            uint16_t sum = w[0] * a[x] + w[1] * a[x + 4] + w[2] * a[x + 8] + w[3] * b[x] + w[4] * b[x + 4] + w[5] * b[x + 8] +
                           w[6] * c[x] + w[7] * c[x + 4] + w[8] * c[x + 8];
            out[x] = sum >> 4;
        }
    }
}
