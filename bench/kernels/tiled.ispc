// The ISPC version of tiled.go.

#define TILE 16

// A gang has no barriers, so it takes a whole tile, and four rows at a time for their independent sums.
export void tiled(uniform int lo, uniform int hi, uniform int n,
                  const uniform float a[], const uniform float b[], uniform float c[]) {
    for (uniform int row = lo * TILE; row < hi * TILE; row += TILE) {
        for (uniform int column = 0; column < n; column += TILE) {
            uniform float sums[TILE][TILE], left[TILE][TILE], right[TILE][TILE];
            for (uniform int y = 0; y < TILE; y++)
                foreach (x = 0 ... TILE)
                    sums[y][x] = 0;
            for (uniform int k = 0; k < n; k += TILE) {
                for (uniform int y = 0; y < TILE; y++) {
                    foreach (x = 0 ... TILE) {
                        left[y][x] = a[(row + y) * n + k + x];
                        right[y][x] = b[(k + y) * n + column + x];
                    }
                }
                for (uniform int y = 0; y < TILE; y += 4) {
                    foreach (x = 0 ... TILE) {
                        float s0 = sums[y][x], s1 = sums[y + 1][x], s2 = sums[y + 2][x], s3 = sums[y + 3][x];
                        for (uniform int j = 0; j < TILE; j++) {
                            float r = right[j][x];
                            s0 += left[y][j] * r;
                            s1 += left[y + 1][j] * r;
                            s2 += left[y + 2][j] * r;
                            s3 += left[y + 3][j] * r;
                        }
                        sums[y][x] = s0;
                        sums[y + 1][x] = s1;
                        sums[y + 2][x] = s2;
                        sums[y + 3][x] = s3;
                    }
                }
            }
            for (uniform int y = 0; y < TILE; y++)
                foreach (x = 0 ... TILE)
                    c[(row + y) * n + column + x] = sums[y][x];
        }
    }
}
