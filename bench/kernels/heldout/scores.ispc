// The ISPC version of scores.go.

#include "../gang.isph"

#define MAX_DEPTH 128
#define BLOCK 4

// A gang takes a panel of keys, which it transposes once, and several queries at a time.
export void scores(uniform int pass, uniform int share, uniform int shares, uniform int n, uniform int depth, const uniform float &scale,
                   const uniform float queries[], const uniform float keys[], uniform float out[]) {
    uniform int lo = firstOf(share, shares, n), hi = firstOf(share + 1, shares, n);
    if (lo == hi)
        return;
    GANGS(first, lo, hi) {
        float panel[MAX_DEPTH];
        EACH_COLUMN(keys + first * depth, depth, k, v, panel[k] = v);
        for (uniform int next = 0; next < n; next += BLOCK) {
            uniform int q = min(next, n - BLOCK);
            float sums[BLOCK] = {0, 0, 0, 0};
            for (uniform int64 k = 0; k < depth; k++)
                for (uniform int b = 0; b < BLOCK; b++)
                    sums[b] += (queries + (q + b) * depth)[k] * panel[k];
            for (uniform int b = 0; b < BLOCK; b++)
                AT(out + (q + b) * n + first) = scale * sums[b];
        }
    }
}
