// The CUDA version of BabelStream's triad, in babelstream.go.

__global__ void triadKernel(int n, double *__restrict__ a, const double *__restrict__ b, const double *__restrict__ c) {
    int i = globalX();
    if (i < n) a[i] = b[i] + 0.4 * c[i];
}

EXPORT run_triad(const Run &run, double *a, const double *b, const double *c) {
    return LAUNCH(run, triadKernel, run.groups(), run.extent[0], a, b, c);
}
