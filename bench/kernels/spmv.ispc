// The ISPC version of spmv.go.

// A lane takes a row, since most rows are too short to fill two vectors.
export void spmv(uniform int lo, uniform int hi, const uniform int starts[], const uniform int columns[],
                 const uniform float values[], const uniform float x[], uniform float y[]) {
    foreach (row = lo ... hi) {
        float sum = 0;
        int end = starts[row + 1];
        for (int k = starts[row]; k < end; k++)
            sum += values[k] * x[columns[k]];
        y[row] = sum;
    }
}
