// The ISPC version of noise.go.

static inline float gradient(int hash, float dx, float dy) {
    return floatbits(intbits(dx) ^ hash << 31) + floatbits(intbits(dy) ^ hash >> 1 << 31);
}

static inline float ease(float t) { return t * t * (3 - 2 * t); }
static inline float lerp(float a, float b, float t) { return a + (b - a) * t; }

export void noise(uniform int lo, uniform int hi, uniform int side, uniform int octaves, const uniform int lattice[], uniform float out[]) {
    for (uniform int y = lo; y < hi; y++) {
        foreach (x = 0 ... side) {
            float sum = 0;
            uniform float frequency = 0.13f, weight = 1;
            for (uniform int octave = 0; octave < octaves; octave++, frequency *= 2, weight *= 0.5f) {
                int column = x * frequency;
                uniform int row = y * frequency;
                float dx = x * frequency - column, dy = y * frequency - row;
                int left = lattice[column & 255] + row, right = lattice[(column + 1) & 255] + row;
                float top = lerp(gradient(lattice[left & 255], dx, dy), gradient(lattice[right & 255], dx - 1, dy), ease(dx));
                float bottom = lerp(gradient(lattice[(left + 1) & 255], dx, dy - 1), gradient(lattice[(right + 1) & 255], dx - 1, dy - 1), ease(dx));
                sum += weight * lerp(top, bottom, ease(dy));
            }
            out[y * side + x] = sum;
        }
    }
}
