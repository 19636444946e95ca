// The OpenMP version of tiled.go.

#define TILE 16

// A thread takes a whole tile, so it needs no barriers.
void tiled(int across, int down, int n, const float *restrict a, const float *restrict b, float *restrict c) {
    PARALLEL_FOR(collapse(2))
    for (int row = 0; row < down * TILE; row += TILE) {
        for (int column = 0; column < across * TILE; column += TILE) {
            float sums[TILE][TILE] = {0}, left[TILE][TILE], right[TILE][TILE];
            for (int k = 0; k < n; k += TILE) {
                for (int y = 0; y < TILE; y++) {
                    memcpy(left[y], a + (row + y) * n + k, sizeof left[y]);
                    memcpy(right[y], b + (k + y) * n + column, sizeof right[y]);
                }
                for (int y = 0; y < TILE; y++) {
                    SIMD()
                    for (int x = 0; x < TILE; x++) {
                        float sum = sums[y][x];
                        PRAGMA(GCC unroll 16)
                        for (int j = 0; j < TILE; j++)
                            sum += left[y][j] * right[j][x];
                        sums[y][x] = sum;
                    }
                }
            }
            for (int y = 0; y < TILE; y++)
                memcpy(c + (row + y) * n + column, sums[y], sizeof sums[y]);
        }
    }
}
