// The OpenMP version of nbody.go.

#define SOFTENING 0.01f

typedef struct { float x, y, z, mass; } Body;

void nbody(int n, int count, const Body *restrict bodies, float *restrict pull) {
    PARALLEL_FOR()
    for (int first = 0; first < n; first += LANES) {
        float x[LANES], y[LANES], z[LANES], ax[LANES] = {0}, ay[LANES] = {0}, az[LANES] = {0};
        for (int l = 0; l < LANES; l++) {
            Body p = bodies[MIN(first + l, n - 1)];
            x[l] = p.x, y[l] = p.y, z[l] = p.z;
        }
        for (int j = 0; j < count; j++) {
            Body q = bodies[j];
            EACH_LANE() {
                float dx = q.x - x[l], dy = q.y - y[l], dz = q.z - z[l];
                float squared = dx * dx + dy * dy + dz * dz + SOFTENING;
                float s = q.mass / (squared * sqrtf(squared));
                ax[l] += dx * s, ay[l] += dy * s, az[l] += dz * s;
            }
        }
        for (int i = first, l = 0; l < LANES && i < n; i++, l++)
            pull[3 * i] = ax[l], pull[3 * i + 1] = ay[l], pull[3 * i + 2] = az[l];
    }
}
