// The ISPC version of rowmax.go.

#include "gang.isph"

export void rowmax(uniform int lo, uniform int hi, uniform int width, const uniform float values[], uniform float peaks[]) {
    for (uniform int i = lo; i < hi; i++) {
        const uniform float *uniform row = values + i * width;
        float peak = AT(row + width - programCount);
        for (uniform int64 x = 0; x < width - programCount; x += programCount)
            peak = max(peak, AT(row + x));
        peaks[i] = reduce_max(peak);
    }
}
