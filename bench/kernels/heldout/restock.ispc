// The ISPC version of restock.go.

#include "../gang.isph"

// Nothing else writes this range, so it can blend and store whole vectors.
export void restock(uniform int lo, uniform int hi, const uniform int16 stock[], const uniform int16 minimum[], uniform int16 ordered[]) {
    uniform int64 i = lo;
    for (; i + programCount <= hi; i += programCount) {
        int16 have = AT(stock + i), need = AT(minimum + i);
        AT(ordered + i) = select(have < need, need + need - have, AT(ordered + i));
    }
    for (; i < hi; i++)
        if (stock[i] < minimum[i])
            ordered[i] = 2 * minimum[i] - stock[i];
}
