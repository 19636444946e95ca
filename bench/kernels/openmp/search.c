// The OpenMP version of search.go.

// Every search takes the same number of steps, and none branches.
void search(int n, int length, const float *restrict table, const float *restrict keys, int *restrict places) {
    PARALLEL_FOR()
    for (int first = 0; first < n; first += LANES) {
        float key[LANES] = {0};
        int lo[LANES] = {0}, count = MIN(LANES, n - first);
        memcpy(key, keys + first, count * sizeof *key);
        for (int span = length + 1; span > 1; span -= span / 2) {
            int half = span / 2;
            EACH_LANE() lo[l] += half & -(table[lo[l] + half - 1] < key[l]);
        }
        memcpy(places + first, lo, count * sizeof *lo);
    }
}
