// The OpenMP version of saxpy.go.

void saxpy(int n, const float *factor, const float *restrict x, float *restrict y) {
    float a = *factor;
    PARALLEL_FOR(simd)
    for (int i = 0; i < n; i++)
        y[i] += a * x[i];
}
