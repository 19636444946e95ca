// The ISPC version of grey.go.

#include "gang.isph"

// word gives each lane one of its three words. They are blended before they are permuted, since no two share a lane.
static inline unsigned int word(int a, int b, int c, uniform int offset) {
    int blend = select(programIndex % 3 == offset, a, select((programIndex + programCount) % 3 == offset, b, c));
    return shuffle(blend, (3 * programIndex + offset) & (programCount - 1));
}

// third has 16 bits of fraction.
static inline unsigned int third(unsigned int sum) { return sum * 21846; }

// A lane takes four pixels, and adds two pairs of bytes at a time.
export void grey(uniform int lo, uniform int hi, const uniform byte rgb[], uniform byte out[]) {
    const uniform unsigned int evens = 0x00ff00ff;
    uniform int64 i = lo;
    for (; i + 4 * programCount <= hi; i += 4 * programCount) {
        const uniform int *uniform p = (const uniform int *uniform)(rgb + 3 * i);
        int x = AT(p), y = AT(p + programCount), z = AT(p + 2 * programCount);
        unsigned int a = word(x, y, z, 0), b = word(x, y, z, 1), c = word(x, y, z, 2);
        unsigned int pairsA = (a & evens) + (a >> 8 & evens), pairsB = (b & evens) + (b >> 8 & evens), pairsC = (c & evens) + (c >> 8 & evens);
        AT((uniform unsigned int *uniform)(out + i)) =
            third((pairsA & 0x1ff) + (a >> 16 & 255)) >> 16 | (third((a >> 24) + (pairsB & 0x1ff)) >> 8 & 0xff00) |
            (third((pairsB >> 16) + (c & 255)) & 0xff0000) | (third((c >> 8 & 255) + (pairsC >> 16)) << 8 & 0xff000000);
    }
    for (; i < hi; i++)
        out[i] = ((uniform unsigned int)rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]) / 3;
}
