// The ISPC version of grey.go.

#include "gang.isph"

static inline unsigned int16 channel(int8 a, int8 b, int8 c, uniform int offset) {
    const int at = 3 * programIndex + offset;
    return (byte)shuffle(shuffle(a, b, at % (2 * programCount)), c, select(at < 2 * programCount, programIndex, at - programCount));
}

export void grey(uniform int lo, uniform int hi, const uniform int8 rgb[], uniform byte out[]) {
    GANGS(i, lo, hi) {
        const uniform int8 *uniform p = rgb + 3 * i;
        int8 a = AT(p), b = AT(p + programCount), c = AT(p + 2 * programCount);
        unsigned int16 sum = channel(a, b, c, 0) + channel(a, b, c, 1) + channel(a, b, c, 2);
        AT(out + i) = (unsigned int16)((unsigned int)sum * 21846u >> 16);
    }
}
