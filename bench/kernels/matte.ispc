// The ISPC version of matte.go.

#include "gang.isph"

// Nothing else writes this range, so it can blend and store whole vectors.
export void matte(uniform int lo, uniform int hi, const uniform int8 sprite[], const uniform int8 alpha[], uniform int8 canvas[]) {
    uniform int64 i = lo;
    for (; i + programCount <= hi; i += programCount)
        AT(canvas + i) = select(AT(alpha + i) < (int8)0, AT(sprite + i), AT(canvas + i));
    for (; i < hi; i++)
        if (alpha[i] < 0)
            canvas[i] = sprite[i];
}
