// The ISPC version of mandelbrot.go.

static inline int escapeTime(float cr, float ci, uniform int limit) {
    float zr = 0, zi = 0;
    int n = 0;
    for (; n < limit; n++) {
        if (zr * zr + zi * zi > 4)
            break;
        float re = zr * zr - zi * zi + cr, im = 2 * zr * zi + ci;
        // Lanes that have left never read z again, so it needs no blend.
        unmasked {
            zr = re;
            zi = im;
        }
    }
    return n;
}

export void mandelbrot(uniform int lo, uniform int hi, uniform int side, uniform int limit,
                       const uniform float &step, uniform int counts[]) {
    for (uniform int y = lo; y < hi; y++)
        foreach (x = 0 ... side)
            counts[y * side + x] = escapeTime(x * step - 2, y * step - 1.5f, limit);
}
