// The CUDA version of saxpy.go.

__global__ void saxpyKernel(int n, float a, const float *__restrict__ x, float *__restrict__ y) {
    int i = globalX();
    if (i < n) y[i] += a * x[i];
}

EXPORT run_saxpy(const Run &run, const float &a, const float *x, float *y) {
    return LAUNCH(run, saxpyKernel, run.groups(), run.extent[0], a, x, y);
}
