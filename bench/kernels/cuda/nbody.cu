// The CUDA version of nbody.go.

__global__ void nbodyKernel(int n, const float4 *__restrict__ bodies, float3 *__restrict__ pull) {
    constexpr float softening = 0.01f;
    int i = globalX();
    if (i >= n) return;
    float4 p = bodies[i];
    float3 sum = {0, 0, 0};
#pragma unroll 4
    for (int j = 0; j < n; j++) {
        float4 q = bodies[j];
        float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
        float squared = dx * dx + dy * dy + dz * dz + softening;
        float s = q.w / (squared * sqrtf(squared));
        sum.x += dx * s, sum.y += dy * s, sum.z += dz * s;
    }
    pull[i] = sum;
}

EXPORT run_nbody(const Run &run, int n, const float4 *bodies, float3 *pull) {
    return LAUNCH(run, nbodyKernel, run.groups(), n, bodies, pull);
}
