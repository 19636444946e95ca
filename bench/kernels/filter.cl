// The OpenCL version of filter.go.

#define RADIUS 3
#define TAPS 7

typedef struct { int width, height, w, h; } Params;

kernel void throng_run(constant float *restrict weights, global const float *restrict src, global float *restrict dst, Params p) {
    index x = get_global_id(0), y = get_global_id(1);
    if (x >= p.width || y >= p.height)
        return;
    float sum = 0;
#pragma unroll
    for (int j = 0; j < TAPS; j++) {
        global const float *row = src + CLAMP(y + j - RADIUS, 0, p.h - 1) * p.w;
#pragma unroll
        for (int i = 0; i < TAPS; i++)
            sum += weights[j * TAPS + i] * row[CLAMP(x + i - RADIUS, 0, p.w - 1)];
    }
    dst[y * p.w + x] = sum;
}
