// The ISPC version of gemv.go.

#include "gang.isph"

// A lane takes a row, since the sum must keep its order.
export void gemv(uniform int lo, uniform int hi, uniform int n,
                 const uniform float a[], const uniform float x[], uniform float y[]) {
    GANGS(row, lo, hi) {
        float sum = 0;
        EACH_COLUMN(a + row * n, n, k, v, sum += v * x[k]);
        AT(y + row) = sum;
    }
}
