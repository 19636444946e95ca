// The ISPC version of editdistance.go.

#include "gang.isph"

#define LENGTH 16

// A lane takes a barcode, which is transposed once.
export void editdistance(uniform int lo, uniform int hi, uniform int n, const uniform byte query[],
                         const uniform float barcodes[], uniform int distances[]) {
    GANGS(i, lo, hi) {
        float words[4];
        loadColumns(barcodes + 4 * i, 4, words);
        int bases[LENGTH], row[LENGTH];
#pragma unroll
        for (uniform int j = 0; j < LENGTH; j++) {
            bases[j] = intbits(words[j / 4]) >> 8 * (j % 4) & 255;
            row[j] = j + 1;
        }
        for (uniform int k = 0; k < n; k++) {
            int q = query[k], diagonal = k, left = k + 1;
#pragma unroll
            for (uniform int j = 0; j < LENGTH; j++) {
                int above = row[j];
                row[j] = left = min(min(above, diagonal + sign_extend(bases[j] == q)), left) + 1;
                diagonal = above;
            }
        }
        AT(distances + i) = row[LENGTH - 1];
    }
}
