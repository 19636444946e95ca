// The ISPC version of pathfinder.go.

export void pathfinder(uniform int lo, uniform int hi, uniform int n, const uniform int wall[], const uniform int above[], uniform int costs[]) {
    if (lo == 0)
        costs[0] = wall[0] + min(above[0], above[1]);
    foreach (i = max(lo, (uniform int)1) ... min(hi, n - 1))
        costs[i] = wall[i] + min(above[i], min(above[i - 1], above[i + 1]));
    if (hi == n)
        costs[n - 1] = wall[n - 1] + min(above[n - 2], above[n - 1]);
}
