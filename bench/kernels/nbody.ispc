// The ISPC version of nbody.go.

#define SOFTENING 0.01f

struct Body { float x, y, z, mass; };

export void nbody(uniform int lo, uniform int hi, uniform int n,
                  const uniform Body bodies[], uniform float pull[]) {
    foreach (i = lo ... hi) {
        float x = bodies[i].x, y = bodies[i].y, z = bodies[i].z;
        float ax = 0, ay = 0, az = 0;
        for (uniform int j = 0; j < n; j++) {
            float dx = bodies[j].x - x, dy = bodies[j].y - y, dz = bodies[j].z - z;
            float squared = dx * dx + dy * dy + dz * dz + SOFTENING;
            float s = bodies[j].mass / (squared * sqrt(squared));
            ax += dx * s;
            ay += dy * s;
            az += dz * s;
        }
        pull[3 * i] = ax;
        pull[3 * i + 1] = ay;
        pull[3 * i + 2] = az;
    }
}
