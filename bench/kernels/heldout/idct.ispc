// The ISPC version of idct.go.

#include "../gang.isph"

// Lanes run along a block's row, which suits gangs of eight.
export void idct(uniform int lo, uniform int hi, const uniform float basis[], const uniform int16 coefficients[], uniform byte pixels[]) {
    for (uniform int block = lo; block < hi; block++) {
        uniform float wide[64];
        foreach (k = 0 ... 64)
            wide[k] = (coefficients + 64 * block)[k];
        uniform byte *uniform out = pixels + 64 * block;
        foreach (x = 0 ... 8) {
            float rows[8] = {0, 0, 0, 0, 0, 0, 0, 0};
#pragma nounroll
            for (uniform int64 u = 0; u < 8; u++) {
                float wave = (basis + 8 * u)[x];
                for (uniform int v = 0; v < 8; v++)
                    rows[v] += wide[8 * v + u] * wave;
            }
            for (uniform int y = 0; y < 8; y++) {
                float sum = 0;
                for (uniform int v = 0; v < 8; v++)
                    sum += basis[8 * v + y] * rows[v];
                (out + 8 * y)[x] = (int)clamp(sum + 128.5f, 0.0f, 255.0f);
            }
        }
    }
}
