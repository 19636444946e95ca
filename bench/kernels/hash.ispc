// The ISPC version of hash.go.

static inline unsigned int avalanche(unsigned int h) {
    h = (h ^ (h >> 16)) * 0x85ebca6bu;
    h = (h ^ (h >> 13)) * 0xc2b2ae35u;
    return h ^ (h >> 16);
}

export void hash(uniform int lo, uniform int hi, uniform int rounds,
                 const uniform unsigned int keys[], uniform unsigned int digests[]) {
    foreach (i = lo ... hi) {
        unsigned int h = keys[i];
        for (uniform int r = 0; r < rounds; r++)
            h = avalanche(((h << 13) | (h >> 19)) + r);
        digests[i] = h;
    }
}
