// The OpenCL version of lorenz.go.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef struct { int n, steps; double dt; } Params;

typedef struct { double x, y, z; } Slope;

static Slope slope(double x, double y, double z) { return (Slope){10 * (y - x), x * (28 - z) - y, x * y - 8.0 / 3 * z}; }

kernel void throng_run(global const double *restrict start, global double *restrict end, Params p) {
    index i = get_global_id(0);
    if (i >= p.n)
        return;
    double x = start[i], y = 1, z = 20, halfStep = p.dt / 2;
    for (int k = 0; k < p.steps; k++) {
        Slope s = slope(x, y, z);
        s = slope(x + halfStep * s.x, y + halfStep * s.y, z + halfStep * s.z);
        x += p.dt * s.x;
        y += p.dt * s.y;
        z += p.dt * s.z;
    }
    end[i] = x + y + z;
}
