// The ISPC version of revenue.go.

#include "../gang.isph"

#define WAYS 4

// Each thread adds into several tables of its own, so that a repeated key seldom waits. Then the tables are added up.
export void revenue(uniform int pass, uniform int share, uniform int shares, uniform int n, uniform int nations, const uniform byte nation[],
                    const uniform double price[], const uniform double discount[], uniform double scratch[], uniform double totals[]) {
    if (pass == 1) {
        foreach (key = firstOf(share, shares, nations) ... firstOf(share + 1, shares, nations))
            for (uniform int s = 0; s < shares; s++)
                totals[key] += (scratch + s * nations)[key];
        return;
    }
    uniform double own[WAYS][256];
    for (uniform int way = 0; way < WAYS; way++)
        foreach (key = 0 ... nations)
            own[way][key] = 0;
    uniform int64 i = firstOf(share, shares, n), end = firstOf(share + 1, shares, n);
    for (; i + programCount <= end; i += programCount) {
        double net = AT(price + i) * (1 - AT(discount + i));
#pragma unroll
        for (uniform int lane = 0; lane < programCount; lane++)
            own[lane % WAYS][(nation + i)[lane]] += extract(net, lane);
    }
    for (; i < end; i++)
        own[0][nation[i]] += price[i] * (1 - discount[i]);
    foreach (key = 0 ... nations) {
        double sum = 0;
        for (uniform int way = 0; way < WAYS; way++)
            sum += own[way][key];
        (scratch + share * nations)[key] = sum;
    }
}
