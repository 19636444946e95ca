// The OpenCL version of hash.go.

typedef struct { int n, rounds; } Params;

static uint avalanche(uint h) {
    h = (h ^ (h >> 16)) * 0x85ebca6bu;
    h = (h ^ (h >> 13)) * 0xc2b2ae35u;
    return h ^ (h >> 16);
}

kernel void throng_run(global const uint *restrict keys, global uint *restrict digests, Params p) {
    index i = get_global_id(0);
    if (i >= p.n)
        return;
    uint h = keys[i];
    for (int r = 0; r < p.rounds; r++)
        h = avalanche(rotate(h, 13u) + r);
    digests[i] = h;
}
