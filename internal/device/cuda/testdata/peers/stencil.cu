// The grid covers the inner w-2 by h-2 points.
extern "C" __global__ void stencil(int w, int inner_w, int inner_h, const float *__restrict__ src, float *__restrict__ dst) {
	int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
	if (x >= inner_w || y >= inner_h) return;
	int i = (y + 1) * w + x + 1;
	dst[i] = 0.5f * src[i] + 0.125f * (src[i - 1] + src[i + 1] + src[i - w] + src[i + w]);
}
