// The OpenCL version of raymarch.go.

#define MAX_STEPS 64
#define NEAR 0.002f
#define FAR 20

typedef struct { int width, height, side, spheres; } Params;

// The built-in length may round otherwise.
static float norm(float3 v) { return sqrt(v.x * v.x + v.y * v.y + v.z * v.z); }

static float nearest(int n, constant float4 *spheres, float3 at) {
    float d = at.y + 1;
    for (int i = 0; i < n; i++) {
        float to = norm(at - spheres[i].xyz) - spheres[i].w;
        d = MIN(d, to);
    }
    return d;
}

static float shade(int n, constant float4 *spheres, float3 dir) {
    float t = 0;
    for (int i = 0; i < MAX_STEPS && t <= FAR; i++) {
        float d = nearest(n, spheres, dir * t);
        if (d < NEAR)
            return max(0.1f, 100 * (nearest(n, spheres, dir * t + (float3)(0.0048f, 0.0064f, -0.006f)) - d));
        t += d;
    }
    return 0;
}

kernel void throng_run(constant float4 *restrict spheres, global float *restrict pixels, Params p) {
    index x = get_global_id(0), y = get_global_id(1);
    if (x >= p.width || y >= p.height)
        return;
    float pitch = 1.0f / p.side;
    float3 dir = (float3)((int)x * pitch - 0.5f, 0.5f - (int)y * pitch, 1);
    pixels[y * p.side + x] = shade(p.spheres, spheres, dir * (1 / norm(dir)));
}
