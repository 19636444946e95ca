// The ISPC version of srad.go.

#include "gang.isph"

static inline float coefficient(uniform float speckle, float v, float above, float below, float left, float right) {
    float north = above - v, south = below - v, west = left - v, east = right - v;
    float gradient = (north * north + south * south + west * west + east * east) / (v * v);
    float laplacian = (north + south + west + east) / v;
    float scale = 1 + 0.25f * laplacian;
    float q = (0.5f * gradient - 0.0625f * laplacian * laplacian) / (scale * scale);
    return clamp(1 / (1 + (q - speckle) / (speckle * (1 + speckle))), 0.0f, 1.0f);
}

// The first and last gangs of a row get their outer neighbours by shuffling.
export void srad(uniform int lo, uniform int hi, uniform int side, const uniform float &level,
                 const uniform float img[], uniform float coefficients[]) {
    uniform float speckle = level;
    for (uniform int y = lo; y < hi; y++) {
        const uniform float *uniform row = img + y * side;
        const uniform float *uniform above = img + (y > 0 ? y - 1 : y) * side, *uniform below = img + min(y + 1, side - 1) * side;
        GANGS(x, 0, side) {
            float v = AT(row + x), left, right;
            if (x == 0)
                left = shuffle(v, max(programIndex - 1, (varying int)0));
            else
                left = AT(row + x - 1);
            if (x == side - programCount)
                right = shuffle(v, min(programIndex + 1, programCount - 1));
            else
                right = AT(row + x + 1);
            AT(coefficients + y * side + x) = coefficient(speckle, v, AT(above + x), AT(below + x), left, right);
        }
    }
}
