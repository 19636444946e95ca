// The OpenCL version of matmul.go.

typedef struct { int width, height, n; } Params;

kernel void throng_run(global const float *restrict a, global const float *restrict b, global float *restrict c, Params p) {
    index column = get_global_id(0), row = get_global_id(1);
    if (column >= p.width || row >= p.height)
        return;
    float sum = 0;
    for (index k = 0; k < p.n; k++)
        sum += a[row * p.n + k] * b[k * p.n + column];
    c[row * p.n + column] = sum;
}
