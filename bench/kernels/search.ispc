// The ISPC version of search.go.

static inline int lowerBound(uniform int n, const uniform float table[], float key) {
    int lo = 0, hi = n;
    while (lo < hi) {
        int mid = (lo + hi) >> 1;
        bool less = table[mid] < key;
        lo = select(less, mid + 1, lo);
        hi = select(less, hi, mid);
    }
    return lo;
}

export void search(uniform int lo, uniform int hi, uniform int n, const uniform float table[],
                   const uniform float keys[], uniform int places[]) {
    foreach (i = lo ... hi)
        places[i] = lowerBound(n, table, keys[i]);
}
