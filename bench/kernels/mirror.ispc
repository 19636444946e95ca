// The ISPC version of mirror.go.

#include "gang.isph"

export void mirror(uniform int lo, uniform int hi, uniform int side, const uniform int src[], uniform int dst[]) {
    for (uniform int y = lo; y < hi; y++) {
        const uniform int *uniform end = src + (y + 1) * side - programCount;
        GANGS(x, 0, side)
            AT(dst + y * side + x) = shuffle(AT(end - x), programCount - 1 - programIndex);
    }
}
