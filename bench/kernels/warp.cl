// The OpenCL version of warp.go.

typedef struct { int width, height, side; float sine, cosine; } Params;

static float lerp(float a, float b, float t) { return a + (b - a) * t; }

kernel void throng_run(global const float *restrict src, global float *restrict dst, Params p) {
    index x = get_global_id(0), y = get_global_id(1);
    if (x >= p.width || y >= p.height)
        return;
    float centre = p.side * 0.5f, last = p.side - 2, dx = (int)x - centre, dy = (int)y - centre;
    float u = CLAMP(centre + p.cosine * dx - p.sine * dy, 0.0f, last);
    float v = CLAMP(centre + p.sine * dx + p.cosine * dy, 0.0f, last);
    int column = (int)u, row = (int)v;
    global const float *at = src + (row * p.side + column);
    float top = lerp(at[0], at[1], u - column), bottom = lerp(at[p.side], at[p.side + 1], u - column);
    dst[y * p.side + x] = lerp(top, bottom, v - row);
}
