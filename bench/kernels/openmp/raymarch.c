// The OpenMP version of raymarch.go.

#define MAX_STEPS 64
#define NEAR 0.002f
#define FAR 20

typedef struct { float x, y, z, radius; } Sphere;
typedef struct { float x[LANES], y[LANES], z[LANES]; } Points;

static inline float length(float x, float y, float z) { return sqrtf(x * x + y * y + z * z); }

static inline void distances(float *restrict d, int n, const Sphere *spheres, const Points *restrict p) {
    EACH_LANE() d[l] = p->y[l] + 1;
    for (int i = 0; i < n; i++) {
        Sphere s = spheres[i];
        EACH_LANE() {
            float to = length(p->x[l] - s.x, p->y[l] - s.y, p->z[l] - s.z) - s.radius, least = d[l];
            d[l] = MIN(least, to);
        }
    }
}

// A ray that has ended stays where it is, and so finds the same distance again.
static inline void shade(float *restrict light, int n, const Sphere *spheres, const Points *restrict dir) {
    float t[LANES] = {0}, d[LANES], lit[LANES];
    Points p;
    for (int i = 0, any = 1; i < MAX_STEPS && any; i++) {
        EACH_LANE() p.x[l] = dir->x[l] * t[l], p.y[l] = dir->y[l] * t[l], p.z[l] = dir->z[l] * t[l];
        distances(d, n, spheres, &p);
        any = 0;
        EACH_LANE(reduction(| : any)) {
            float now = t[l], next = now + d[l];
            int goes = (d[l] >= NEAR) & (next <= FAR);
            t[l] = goes ? next : now;
            any |= goes;
        }
    }
    EACH_LANE() p.x[l] += 0.0048f, p.y[l] += 0.0064f, p.z[l] -= 0.006f;
    distances(lit, n, spheres, &p);
    EACH_LANE() {
        float slope = 100 * (lit[l] - d[l]);
        light[l] = d[l] < NEAR ? MAX(0.1f, slope) : 0;
    }
}

void raymarch(int width, int height, int side, int n, const Sphere *restrict spheres, float *restrict pixels) {
    float step = 1.0f / side;
    PARALLEL_FOR(schedule(dynamic))
    for (int y = 0; y < height; y++) {
        for (int first = 0; first < width; first += LANES) {
            Points dir;
            EACH_LANE() {
                float dx = (first + l) * step - 0.5f, dy = 0.5f - y * step, scale = 1 / length(dx, dy, 1);
                dir.x[l] = dx * scale, dir.y[l] = dy * scale, dir.z[l] = scale;
            }
            float light[LANES];
            shade(light, n, spheres, &dir);
            memcpy(pixels + y * side + first, light, MIN(LANES, width - first) * sizeof *light);
        }
    }
}
