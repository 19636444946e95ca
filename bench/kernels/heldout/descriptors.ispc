// The ISPC version of descriptors.go.

#include "../gang.isph"

// The library's reduction widens to 64 bits.
static inline uniform int sumLanes(int v) {
#pragma unroll
    for (uniform int by = programCount / 2; by > 0; by /= 2)
        v += shuffle(v, programIndex ^ by);
    return extract(v, 0);
}

// Lanes run along a descriptor, whose length is a multiple of 64. A square fits 16 bits.
export void descriptors(uniform int lo, uniform int hi, uniform int length, const uniform byte query[],
                        const uniform byte base[], uniform int distances[]) {
    for (uniform int i = lo; i < hi; i++) {
        const uniform byte *uniform row = base + i * length;
        int sum = 0;
        for (uniform int64 j = 0; j < length; j += 64) {
#pragma unroll
            for (uniform int part = 0; part < 64; part += programCount) {
                int16 d = (int16)AT(row + j + part) - (int16)AT(query + j + part);
                sum += (unsigned int16)(d * d);
            }
        }
        distances[i] = sumLanes(sum);
    }
}
