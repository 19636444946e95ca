constexpr int tile = 16;

extern "C" __global__ void __launch_bounds__(tile * tile)
matmul(int n, const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c) {
	__shared__ __align__(16) float left[tile][tile], right[tile][tile];
	int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * tile + tx, y = blockIdx.y * tile + ty;
	a += y * n + tx;
	b += ty * n + x;
	float sum = 0;
	for (int k = 0; k < n; k += tile, a += tile, b += tile * n) {
		left[ty][tx] = *a;
		right[ty][tx] = *b;
		__syncthreads();
#pragma unroll
		for (int j = 0; j < tile; j++) sum += left[ty][j] * right[j][tx];
		__syncthreads();
	}
	c[y * n + x] = sum;
}
