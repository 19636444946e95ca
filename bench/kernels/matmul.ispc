// The ISPC version of matmul.go.

#include "gang.isph"

#define MAX_SIDE 512
#define BLOCK 4

// A gang takes a panel of columns, which it packs once, and several rows at a time for their independent sums.
export void matmul(uniform int pass, uniform int share, uniform int shares, uniform int n,
                   const uniform float a[], const uniform float b[], uniform float c[]) {
    uniform int lo = firstOf(share, shares, n), hi = firstOf(share + 1, shares, n);
    if (lo == hi)
        return;
    GANGS(column, lo, hi) {
        float panel[MAX_SIDE];
        for (uniform int k = 0; k < n; k++)
            panel[k] = AT(b + k * n + column);
        for (uniform int next = 0; next < n; next += BLOCK) {
            uniform int row = min(next, n - BLOCK);
            float sums[BLOCK] = {0, 0, 0, 0};
            for (uniform int64 k = 0; k < n; k++)
                for (uniform int j = 0; j < BLOCK; j++)
                    sums[j] += (a + (row + j) * n)[k] * panel[k];
            for (uniform int j = 0; j < BLOCK; j++)
                AT(c + (row + j) * n + column) = sums[j];
        }
    }
}
