// The OpenMP version of lorenz.go.

void lorenz(int n, int steps, const double *step, const double *restrict start, double *restrict end) {
    double dt = *step, half = dt / 2;
    PARALLEL_FOR()
    for (int first = 0; first < n; first += LANES) {
        double xs[LANES], ys[LANES], zs[LANES];
        for (int l = 0; l < LANES; l++)
            xs[l] = start[MIN(first + l, n - 1)], ys[l] = 1, zs[l] = 20;
        for (int k = 0; k < steps; k++) {
            EACH_LANE() {
                double x = xs[l], y = ys[l], z = zs[l];
                double mx = x + half * (10 * (y - x)), my = y + half * (x * (28 - z) - y), mz = z + half * (x * y - 8.0 / 3 * z);
                xs[l] = x + dt * (10 * (my - mx));
                ys[l] = y + dt * (mx * (28 - mz) - my);
                zs[l] = z + dt * (mx * my - 8.0 / 3 * mz);
            }
        }
        for (int l = 0; l < MIN(LANES, n - first); l++)
            end[first + l] = xs[l] + ys[l] + zs[l];
    }
}
