// The OpenMP version of matmul.go.

// With the loops interchanged, each sum still adds its terms in order.
void matmul(int width, int height, int n, const float *restrict a, const float *restrict b, float *restrict c) {
    PARALLEL_FOR()
    for (int row = 0; row < height; row++) {
        float *out = c + row * n;
        memset(out, 0, width * sizeof *out);
        for (int k = 0; k < n; k++) {
            const float factor = a[row * n + k], *right = b + k * n;
            SIMD()
            for (int column = 0; column < width; column++)
                out[column] += factor * right[column];
        }
    }
}
