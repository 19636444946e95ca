// The CUDA version of stencil.go.

__global__ void stencilKernel(int width, int height, int w, const float *__restrict__ src, float *__restrict__ dst) {
    int x = globalX(), y = globalY();
    if (x >= width || y >= height) return;
    int i = (y + 1) * w + x + 1;
    dst[i] = 0.5f * src[i] + 0.125f * (src[i - 1] + src[i + 1] + src[i - w] + src[i + w]);
}

EXPORT run_stencil(const Run &run, int w, const float *src, float *dst) {
    return LAUNCH(run, stencilKernel, run.groups(), run.extent[0], run.extent[1], w, src, dst);
}
