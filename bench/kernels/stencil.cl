// The OpenCL version of stencil.go.

typedef struct { int width, height, w; } Params;

kernel void throng_run(global const float *restrict src, global float *restrict dst, Params p) {
    index x = get_global_id(0), y = get_global_id(1);
    if (x >= p.width || y >= p.height)
        return;
    index i = (y + 1) * p.w + x + 1;
    dst[i] = 0.5f * src[i] + 0.125f * (src[i - 1] + src[i + 1] + src[i - p.w] + src[i + p.w]);
}
