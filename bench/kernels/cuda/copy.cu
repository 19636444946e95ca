// The CUDA version of BabelStream's copy, in babelstream.go.

__global__ void copyKernel(int n, const double *__restrict__ a, double *__restrict__ c) {
    int i = globalX();
    if (i < n) c[i] = a[i];
}

EXPORT run_copy(const Run &run, const double *a, double *c) {
    return LAUNCH(run, copyKernel, run.groups(), run.extent[0], a, c);
}
