// The ISPC version of count.go.

#include "gang.isph"

#define NEWLINE ((byte)10)

export void count(uniform int lo, uniform int hi, uniform int page, const uniform byte text[], uniform int counts[]) {
    for (uniform int i = lo; i < hi; i++) {
        const uniform byte *uniform p = text + i * page;
        uniform int64 whole = page & -programCount;
        // The last vector overlaps the one before.
        uniform int total = popcnt((AT(p + page - programCount) == NEWLINE) & (programIndex >= programCount - (page & (programCount - 1))));
#pragma unroll 4
        for (uniform int64 x = 0; x < whole; x += programCount)
            total += popcnt(AT(p + x) == NEWLINE);
        counts[i] = total;
    }
}
