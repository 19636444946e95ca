// The ISPC version of gesummv.go.

#include "../gang.isph"

// addPair adds the next two terms of each lane's row, which it loads 16 bytes at a time and transposes.
static inline double addPair(double sum, const uniform double *uniform p, uniform int64 stride, const uniform double *uniform x) {
    double even, odd;
#pragma unroll
    for (uniform int lane = 0; lane < programCount; lane += 2) {
        const uniform double *uniform q = p + lane * stride;
        even = insert(insert(even, lane, q[0]), lane + 1, q[1]);
        odd = insert(insert(odd, lane, (q + stride)[0]), lane + 1, (q + stride)[1]);
    }
    const int from = (programIndex & ~1) + (programIndex & 1) * programCount;
    return sum + shuffle(even, odd, from) * x[0] + shuffle(even, odd, from + 1) * x[1];
}

// A lane takes a row, since the sums must keep their order.
export void gesummv(uniform int lo, uniform int hi, uniform int n, const uniform double &alpha, const uniform double &beta,
                    const uniform double a[], const uniform double b[], const uniform double x[], uniform double y[]) {
    GANGS(row, lo, hi) {
        const uniform double *uniform left = a + row * n, *uniform right = b + row * n;
        double ax = 0, bx = 0;
        for (uniform int64 k = 0; k + 2 <= n; k += 2) {
            ax = addPair(ax, left + k, n, x + k);
            bx = addPair(bx, right + k, n, x + k);
        }
        if (n & 1) {
            ax += left[programIndex * n + n - 1] * x[n - 1];
            bx += right[programIndex * n + n - 1] * x[n - 1];
        }
        AT(y + row) = alpha * ax + beta * bx;
    }
}
