// The ISPC version of syrk.go.

#define MAX_DEPTH 256
#define BLOCK 4

// A gang takes a panel of columns, whose rows of A it transposes once, and several rows of C at a time.
export void syrk(uniform int pass, uniform int share, uniform int shares, uniform int n, uniform int m,
                 const uniform double &alpha, const uniform double &beta, const uniform double a[], uniform double c[]) {
    uniform int panels = (n + programCount - 1) / programCount;
    foreach (j = panels * share / shares * programCount ... min(panels * (share + 1) / shares * programCount, n)) {
        double panel[MAX_DEPTH];
        for (uniform int k = 0; k < m; k++)
            panel[k] = a[j * m + k];
        for (uniform int i = 0; i < n; i += BLOCK) {
            const uniform double *uniform rows[BLOCK];
            for (uniform int b = 0; b < BLOCK; b++)
                rows[b] = a + min(i + b, n - 1) * m;
            double sums[BLOCK] = {0, 0, 0, 0};
            unmasked {
                for (uniform int64 k = 0; k < m; k++)
                    for (uniform int b = 0; b < BLOCK; b++)
                        sums[b] += rows[b][k] * panel[k];
            }
            for (uniform int b = 0; b < BLOCK; b++) {
                uniform double *uniform out = c + (i + b) * n;
                if (i + b < n)
                    out[j] = alpha * sums[b] + beta * out[j];
            }
        }
    }
}
