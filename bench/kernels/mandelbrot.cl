// The OpenCL version of mandelbrot.go.

typedef struct { int width, height, side, limit; float step; } Params;

kernel void throng_run(global int *restrict counts, Params p) {
    index x = get_global_id(0), y = get_global_id(1);
    if (x >= p.width || y >= p.height)
        return;
    float cr = (int)x * p.step - 2, ci = (int)y * p.step - 1.5f, zr = 0, zi = 0;
    int n = 0;
    for (; n < p.limit && zr * zr + zi * zi <= 4; n++) {
        float re = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = re;
    }
    counts[y * p.side + x] = n;
}
