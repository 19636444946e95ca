// The ISPC version of codebook.go.

#include "../gang.isph"

#define SIZE 16
#define BLOCK 4 // divides the number of codes

// A lane takes a patch, which is transposed once, and several codes at a time for their independent sums.
export void codebook(uniform int lo, uniform int hi, uniform int n, const uniform float codes[],
                     const uniform float patches[], uniform byte chosen[]) {
    GANGS(i, lo, hi) {
        float patch[SIZE];
        EACH_COLUMN(patches + i * SIZE, SIZE, k, v, patch[k] = v);
        int best = 0;
        float least = floatbits(0x7f800000);
        for (uniform int c = 0; c < n; c += BLOCK) {
            float sums[BLOCK] = {0, 0, 0, 0};
            const uniform float *uniform block = codes + c * SIZE;
#pragma nounroll
            for (uniform int64 k = 0; k < SIZE; k++)
                for (uniform int j = 0; j < BLOCK; j++)
                    sums[j] += abs(patch[k] - (block + k)[j * SIZE]);
            for (uniform int j = 0; j < BLOCK; j++) {
                best = select(sums[j] < least, c + j, best);
                least = min(sums[j], least);
            }
        }
        AT(chosen + i) = best;
    }
}
