// The ISPC version of warp.go.

static inline float lerp(float a, float b, float t) { return a + (b - a) * t; }

export void warp(uniform int lo, uniform int hi, uniform int side, const uniform float &sine,
                 const uniform float &cosine, const uniform float src[], uniform float dst[]) {
    uniform float centre = side * 0.5f, last = side - 2;
    for (uniform int y = lo; y < hi; y++) {
        uniform float dy = y - centre;
        foreach (x = 0 ... side) {
            float dx = x - centre;
            float u = clamp(centre + cosine * dx - sine * dy, 0.0f, last);
            float v = clamp(centre + sine * dx + cosine * dy, 0.0f, last);
            int column = (int)u, row = (int)v;
            int i = row * side + column;
            float top = lerp(src[i], src[i + 1], u - column);
            float bottom = lerp(src[i + side], src[i + side + 1], u - column);
            dst[y * side + x] = lerp(top, bottom, v - row);
        }
    }
}
