// The ISPC version of halve.go.

#include "../gang.isph"

static inline unsigned int16 sumBytes(unsigned int16 pair) { return (pair & (unsigned int16)255) + (pair >> 8); }

export void halve(uniform int lo, uniform int hi, uniform int side, const uniform unsigned int16 src[], uniform byte dst[]) {
    for (uniform int y = lo; y < hi; y++) {
        const uniform unsigned int16 *uniform row = src + 2 * y * side;
        GANGS(x, 0, side)
            AT(dst + y * side + x) = (sumBytes(AT(row + x)) + sumBytes(AT(row + side + x)) + (unsigned int16)2) >> 2;
    }
}
