// The OpenCL version of saxpy.go.

typedef struct { int n; float a; } Params;

kernel void throng_run(global const float *restrict x, global float *restrict y, Params p) {
    index i = get_global_id(0);
    if (i < p.n)
        y[i] += p.a * x[i];
}
