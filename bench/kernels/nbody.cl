// The OpenCL version of nbody.go.

#define SOFTENING 0.01f

typedef struct { int n, bodies; } Params;

kernel void throng_run(global const float4 *restrict bodies, global float *restrict pull, Params p) {
    index i = get_global_id(0);
    if (i >= p.n)
        return;
    float3 at = bodies[i].xyz, sum = 0;
    for (int j = 0; j < p.bodies; j++) {
        float4 other = bodies[j];
        float3 d = other.xyz - at;
        float squared = d.x * d.x + d.y * d.y + d.z * d.z + SOFTENING;
        sum += d * (other.w / (squared * sqrt(squared)));
    }
    vstore3(sum, i, pull);
}
