// The CUDA version of BabelStream's dot, in babelstream.go.

__device__ inline double warpSum(double v) {
    for (int offset = 16; offset > 0; offset /= 2) v += __shfl_down_sync(~0u, v, offset);
    return v;
}

__global__ void dotKernel(int n, const double *__restrict__ a, const double *__restrict__ b, double *__restrict__ sums) {
    constexpr int groups = 1024, threads = 256, warps = threads / 32;
    __shared__ double partial[warps];
    double sum = 0;
#pragma unroll 4
    for (int i = globalX(); i < n; i += groups * threads) sum += a[i] * b[i];
    sum = warpSum(sum);
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x < 32) {
        sum = warpSum(threadIdx.x < warps ? partial[threadIdx.x] : 0);
        if (threadIdx.x == 0) sums[blockIdx.x] = sum;
    }
}

EXPORT run_dot(const Run &run, int n, const double *a, const double *b, double *sums) {
    return LAUNCH(run, dotKernel, run.extent[0], n, a, b, sums);
}
