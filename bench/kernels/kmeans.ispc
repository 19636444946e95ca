// The ISPC version of kmeans.go.

#include "gang.isph"

#define MAX_FEATURES 64
#define BLOCK 4 // divides the number of clusters

// A lane takes a point, which is transposed once, and several centres at a time for their independent sums.
export void kmeans(uniform int lo, uniform int hi, uniform int features, uniform int clusters,
                   const uniform float points[], const uniform float centres[], uniform int nearest[]) {
    GANGS(i, lo, hi) {
        float point[MAX_FEATURES];
        EACH_COLUMN(points + i * features, features, k, v, point[k] = v);
        int best = 0;
        float least = floatbits(0x7f7fffff);
        for (uniform int c = 0; c < clusters; c += BLOCK) {
            float sums[BLOCK] = {0, 0, 0, 0};
            for (uniform int64 k = 0; k < features; k++) {
                for (uniform int j = 0; j < BLOCK; j++) {
                    float d = point[k] - (centres + (c + j) * features)[k];
                    sums[j] += d * d;
                }
            }
            for (uniform int j = 0; j < BLOCK; j++) {
                best = select(sums[j] < least, c + j, best);
                least = min(sums[j], least);
            }
        }
        AT(nearest + i) = best;
    }
}
