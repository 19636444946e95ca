// The CUDA version of BabelStream's add, in babelstream.go.

__global__ void addKernel(int n, const double *__restrict__ a, const double *__restrict__ b, double *__restrict__ c) {
    int i = globalX();
    if (i < n) c[i] = a[i] + b[i];
}

EXPORT run_add(const Run &run, const double *a, const double *b, double *c) {
    return LAUNCH(run, addKernel, run.groups(), run.extent[0], a, b, c);
}
