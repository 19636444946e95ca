// The ISPC version of offsets.go.

#include "gang.isph"

// The library's scan takes a lane at a time.
static inline int scanLanes(int v) {
#pragma unroll
    for (uniform int by = 1; by < programCount; by *= 2)
        v += shuffle(v, (varying int)0, select(programIndex >= by, programIndex - by, (varying int)programCount));
    return v;
}

// The first pass finds the total of each share but the last.
export void offsets(uniform int pass, uniform int share, uniform int shares, uniform int n,
                    const uniform int lengths[], uniform int totals[], uniform int ends[]) {
    uniform int lo = firstOf(share, shares, n), hi = firstOf(share + 1, shares, n);
    if (pass == 0) {
        int sum = 0;
        if (share < shares - 1)
            foreach (i = lo ... hi)
                sum += lengths[i];
        totals[share] = reduce_add(sum);
        return;
    }
    int before = 0;
    for (uniform int s = 0; s < share; s++)
        before += totals[s];
    uniform int64 i = lo;
    for (; i + programCount <= hi; i += programCount) {
        int sums = scanLanes(AT(lengths + i));
        AT(ends + i) = before + sums;
        before += broadcast(sums, programCount - 1);
    }
    for (uniform int total = extract(before, 0); i < hi; i++)
        ends[i] = total += lengths[i];
}
