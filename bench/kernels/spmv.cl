// The OpenCL version of spmv.go.

typedef struct { int n; } Params;

kernel void throng_run(global const int *restrict starts, global const int *restrict columns, global const float *restrict values,
                       global const float *restrict x, global float *restrict y, Params p) {
    index row = get_global_id(0);
    if (row >= p.n)
        return;
    float sum = 0;
    for (int k = starts[row], end = starts[row + 1]; k < end; k++)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}
