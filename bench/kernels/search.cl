// The OpenCL version of search.go.

typedef struct { int n, length; } Params;

kernel void throng_run(global const float *restrict table, global const float *restrict keys, global int *restrict places, Params p) {
    index i = get_global_id(0);
    if (i >= p.n)
        return;
    float key = keys[i];
    int lo = 0, hi = p.length;
    while (lo < hi) {
        // Masks, since a branch here is mispredicted every other time.
        int mid = (lo + hi) >> 1, less = -(table[mid] < key);
        lo += (mid + 1 - lo) & less;
        hi = mid + ((hi - mid) & less);
    }
    places[i] = lo;
}
