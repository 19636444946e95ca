// The ISPC version of heat.go.

#include "../gang.isph"

#define STEP(get, left, x, right) \
    (0.25f * get(row + x) + 0.125f * (get(row + left) + get(row + right) + get(north + x) + get(south + x) + get(front + x) + get(back + x)))
#define ONE(p) (p)[0]

// Only the first and last cells of a row wrap.
export void heat(uniform int lo, uniform int hi, uniform int n, const uniform float u[], uniform float after[]) {
    for (uniform int z = lo; z < hi; z++) {
        for (uniform int y = 0; y < n; y++) {
            const uniform float *uniform row = u + (z * n + y) * n;
            const uniform float *uniform north = row + (y == 0 ? n - 1 : -1) * n, *uniform south = row + (y == n - 1 ? 1 - n : 1) * n;
            const uniform float *uniform front = row + (z == 0 ? n - 1 : -1) * n * n, *uniform back = row + (z == n - 1 ? 1 - n : 1) * n * n;
            uniform float *uniform out = after + (z * n + y) * n;
            GANGS(x, 1, n - 1)
                AT(out + x) = STEP(AT, x - 1, x, x + 1);
            out[0] = STEP(ONE, n - 1, 0, 1);
            out[n - 1] = STEP(ONE, n - 2, n - 1, 0);
        }
    }
}
