// The CUDA version of tiled.go.

constexpr int tile = 16;

__global__ void __launch_bounds__(tile * tile)
tiledKernel(int n, const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c) {
    __shared__ float left[tile][tile], right[tile][tile];
    int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * tile + x, row = blockIdx.y * tile + y;
    float sum = 0;
    for (int k = 0; k < n; k += tile) {
        left[y][x] = a[row * n + k + x];
        right[y][x] = b[(k + y) * n + column];
        __syncthreads();
#pragma unroll
        for (int j = 0; j < tile; j++) sum += left[y][j] * right[j][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

EXPORT run_tiled(const Run &run, int n, const float *a, const float *b, float *c) {
    return LAUNCH(run, tiledKernel, dim3(run.extent[0], run.extent[1]), n, a, b, c);
}
