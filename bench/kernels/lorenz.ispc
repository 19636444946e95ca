// The ISPC version of lorenz.go.

struct Slope { double x, y, z; };

static inline Slope slope(double x, double y, double z) {
    Slope s = {10 * (y - x), x * (28 - z) - y, x * y - (uniform double)8 / 3 * z};
    return s;
}

export void lorenz(uniform int lo, uniform int hi, uniform int steps, const uniform double &dt,
                   const uniform double start[], uniform double end[]) {
    uniform double halfStep = dt / 2;
    foreach (i = lo ... hi) {
        double x = start[i], y = 1, z = 20;
        for (uniform int step = 0; step < steps; step++) {
            Slope s = slope(x, y, z);
            s = slope(x + halfStep * s.x, y + halfStep * s.y, z + halfStep * s.z);
            x += dt * s.x;
            y += dt * s.y;
            z += dt * s.z;
        }
        end[i] = x + y + z;
    }
}
