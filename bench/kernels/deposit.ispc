// The ISPC version of deposit.go.

#include "gang.isph"

// Each thread adds into a table of its own, one particle at a time, since lanes would conflict. Then the tables are added up.
export void deposit(uniform int pass, uniform int share, uniform int shares, uniform int n, uniform int cells,
                    const uniform int cell[], const uniform float charge[], uniform float scratch[], uniform float density[]) {
    if (pass == 0) {
        uniform float *uniform own = scratch + share * cells;
        foreach (c = 0 ... cells)
            own[c] = 0;
        uniform int64 end = firstOf(share + 1, shares, n);
#pragma unroll 4
        for (uniform int64 i = firstOf(share, shares, n); i < end; i++)
            own[cell[i]] += charge[i];
        return;
    }
    foreach (c = firstOf(share, shares, cells) ... firstOf(share + 1, shares, cells))
        for (uniform int s = 0; s < shares; s++)
            density[c] += (scratch + s * cells)[c];
}
