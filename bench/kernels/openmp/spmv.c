// The OpenMP version of spmv.go.

// Vectorising a row's sum would reorder it.
void spmv(int n, const int *restrict starts, const int *restrict columns, const float *restrict values,
          const float *restrict x, float *restrict y) {
    PARALLEL_FOR()
    for (int row = 0; row < n; row++) {
        float sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++)
            sum += values[k] * x[columns[k]];
        y[row] = sum;
    }
}
