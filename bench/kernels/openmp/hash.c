// The OpenMP version of hash.go.

static inline uint32_t avalanche(uint32_t h) {
    h = (h ^ (h >> 16)) * 0x85ebca6bu;
    h = (h ^ (h >> 13)) * 0xc2b2ae35u;
    return h ^ (h >> 16);
}

void hash(int n, int rounds, const uint32_t *restrict keys, uint32_t *restrict digests) {
    PARALLEL_FOR()
    for (int first = 0; first < n; first += LANES) {
        uint32_t h[LANES] = {0};
        size_t size = MIN(LANES, n - first) * sizeof *h;
        memcpy(h, keys + first, size);
        for (int r = 0; r < rounds; r++)
            EACH_LANE() h[l] = avalanche((h[l] << 13 | h[l] >> 19) + r);
        memcpy(digests + first, h, size);
    }
}
