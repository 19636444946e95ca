// The CUDA version of BabelStream's mul, in babelstream.go.

__global__ void mulKernel(int n, double *__restrict__ b, const double *__restrict__ c) {
    int i = globalX();
    if (i < n) b[i] = 0.4 * c[i];
}

EXPORT run_mul(const Run &run, double *b, const double *c) {
    return LAUNCH(run, mulKernel, run.groups(), run.extent[0], b, c);
}
