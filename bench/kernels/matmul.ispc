// The ISPC version of matmul.go.

export void matmul(uniform int lo, uniform int hi, uniform int n,
                   const uniform float a[], const uniform float b[], uniform float c[]) {
    for (uniform int row = lo; row < hi; row++) {
        const uniform float *uniform left = a + row * n;
        foreach (column = 0 ... n) {
            const uniform float *uniform right = b;
            float sum = 0;
            for (uniform int k = 0; k < n; k++, right += n)
                sum += left[k] * right[column];
            c[row * n + column] = sum;
        }
    }
}
