// The ISPC version of dequantise.go.

#include "../gang.isph"

export void dequantise(uniform int lo, uniform int hi, const uniform byte table[], const uniform int16 levels[], uniform int16 coefficients[]) {
    int16 steps[64 / programCount];
    for (uniform int k = 0; k < 64 / programCount; k++)
        steps[k] = AT(table + k * programCount);
    for (uniform int64 i = lo; i < hi; i += 64)
        for (uniform int k = 0; k < 64 / programCount; k++)
            AT(coefficients + i + k * programCount) = AT(levels + i + k * programCount) * steps[k];
}
