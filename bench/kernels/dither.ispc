// The ISPC version of dither.go.

#include "gang.isph"

export void dither(uniform int lo, uniform int hi, uniform int side, const uniform byte thresholds[],
                   const uniform byte src[], uniform byte dst[]) {
    uniform byte repeated[8][programCount + 8];
    for (uniform int y = 0; y < 8; y++)
        for (uniform int x = 0; x < programCount + 8; x++)
            repeated[y][x] = thresholds[y * 8 + (x & 7)];
    for (uniform int y = lo; y < hi; y++)
        GANGS(x, 0, side)
            AT(dst + y * side + x) = select(AT(src + y * side + x) > AT(&repeated[y & 7][x & 7]), (varying int8)-1, (varying int8)0);
}
