// The ISPC version of stencil.go.

export void stencil(uniform int lo, uniform int hi, uniform int w,
                    const uniform float src[], uniform float dst[]) {
    for (uniform int y = lo + 1; y <= hi; y++) {
        const uniform float *uniform row = src + y * w;
        const uniform float *uniform above = row - w, *uniform below = row + w;
        uniform float *uniform out = dst + y * w;
        foreach (x = 1 ... w - 1)
            out[x] = 0.5f * row[x] + 0.125f * (row[x - 1] + row[x + 1] + above[x] + below[x]);
    }
}
