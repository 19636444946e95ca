// The ISPC version of raymarch.go.

#define MAX_STEPS 64
#define NEAR 0.002f
#define FAR 20

struct Sphere { float x, y, z, radius; };

static inline float length(float x, float y, float z) { return sqrt(x * x + y * y + z * z); }

static inline float distance(uniform int n, const uniform Sphere spheres[], float x, float y, float z) {
    float d = y + 1;
    // No lane can fault here, so the loop needs no blends.
    unmasked {
        for (uniform int i = 0; i < n; i++)
            d = min(d, length(x - spheres[i].x, y - spheres[i].y, z - spheres[i].z) - spheres[i].radius);
    }
    return d;
}

static inline float shade(uniform int n, const uniform Sphere spheres[], float x, float y, float z) {
    float t = 0, d = FAR;
    for (int i = 0; i < MAX_STEPS; i++) {
        d = distance(n, spheres, x * t, y * t, z * t);
        if (d < NEAR || t + d > FAR)
            break;
        t += d;
    }
    // After the loop, so that the lanes that hit are lit together.
    float light = 0;
    if (d < NEAR)
        light = max(0.1f, 100 * (distance(n, spheres, x * t + 0.0048f, y * t + 0.0064f, z * t - 0.006f) - d));
    return light;
}

export void raymarch(uniform int lo, uniform int hi, uniform int side, uniform int n,
                     const uniform Sphere spheres[], uniform float pixels[]) {
    uniform float step = 1.0f / side;
    for (uniform int y = lo; y < hi; y++) {
        foreach (x = 0 ... side) {
            float dx = x * step - 0.5f, dy = 0.5f - y * step;
            float scale = 1 / length(dx, dy, 1);
            pixels[y * side + x] = shade(n, spheres, dx * scale, dy * scale, scale);
        }
    }
}
