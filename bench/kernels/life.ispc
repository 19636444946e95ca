// The ISPC version of life.go.

#include "gang.isph"

#define NEIGHBOURS(get, left, x, right) \
    (get(above + left) + get(above + x) + get(above + right) + get(row + left) + get(row + right) + \
     get(below + left) + get(below + x) + get(below + right))
#define ONE(p) (p)[0]

// Only the first and last cells of a row wrap.
export void life(uniform int lo, uniform int hi, uniform int w, uniform int h, const uniform byte cells[], uniform byte after[]) {
    for (uniform int y = lo; y < hi; y++) {
        const uniform byte *uniform row = cells + y * w;
        const uniform byte *uniform above = cells + (y == 0 ? h - 1 : y - 1) * w, *uniform below = cells + (y == h - 1 ? 0 : y + 1) * w;
        uniform byte *uniform out = after + y * w;
        GANGS(x, 1, w - 1) {
            byte n = NEIGHBOURS(AT, x - 1, x, x + 1);
            AT(out + x) = select((n == (byte)3) | ((n == (byte)2) & (AT(row + x) == (byte)1)), (varying int8)1, (varying int8)0);
        }
        for (uniform int x = 0; x < w; x += w - 1) {
            uniform int left = x == 0 ? w - 1 : x - 1, right = x == 0 ? 1 : 0;
            uniform byte n = NEIGHBOURS(ONE, left, x, right);
            out[x] = (n == 3) | ((n == 2) & (row[x] == 1)) ? 1 : 0;
        }
    }
}
