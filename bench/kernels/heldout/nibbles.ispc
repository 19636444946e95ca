// The ISPC version of nibbles.go.

#include "../gang.isph"

// A lane takes a byte. Gangs of over 16 span several blocks, and a range is rounded up to the widest gang.
export void nibbles(uniform int lo, uniform int hi, const uniform byte packed[], const uniform float scales[], uniform float weights[]) {
    for (uniform int64 i = (lo + 127) / 128 * 64; i < (hi + 127) / 128 * 64; i += programCount) {
        float scale = scales[i >> 4];
        for (uniform int block = 1; block < programCount / 16; block++)
            scale = select(programIndex >= 16 * block, scales[(i >> 4) + block], scale);
        int b = AT(packed + i);
        float low = ((b & 15) - 8) * scale, high = ((b >> 4) - 8) * scale;
        STORE_PAIRS(weights + 2 * i, low, high);
    }
}
