// The ISPC version of blur.go.

static inline unsigned int16 weigh(const uniform unsigned int8 *uniform p,
                                   unsigned int16 left, unsigned int16 middle, unsigned int16 right) {
    return left * p[programIndex] + middle * p[programIndex + 4] + right * p[programIndex + 8];
}

// All four channels are treated alike, so a lane takes a byte and not a pixel.
export void blur(uniform int lo, uniform int hi, uniform int stride, const uniform unsigned int16 weights[],
                 const uniform unsigned int8 src[], uniform unsigned int8 dst[]) {
    unsigned int16 w[9];
    for (uniform int i = 0; i < 9; i++)
        w[i] = weights[i];
    uniform int count = stride - 8;
    for (uniform int y = lo; y < hi; y++) {
        const uniform unsigned int8 *uniform row = src + y * stride;
        uniform unsigned int8 *uniform out = dst + (y + 1) * stride + 4;
        for (uniform int next = 0; next < count; next += programCount) {
            // The last vector overlaps the one before, since masked byte loads are slow.
            uniform int x = min(next, count - programCount);
            const uniform unsigned int8 *uniform p = row + x;
            unsigned int16 sum = weigh(p, w[0], w[1], w[2]) + weigh(p + stride, w[3], w[4], w[5]) +
                                 weigh(p + 2 * stride, w[6], w[7], w[8]);
            (out + x)[programIndex] = (unsigned int8)(sum >> 4);
        }
    }
}
