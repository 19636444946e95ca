// The OpenMP version of mandelbrot.go.

void mandelbrot(int width, int height, int side, int limit, const float *pitch, int *restrict counts) {
    float step = *pitch;
    PARALLEL_FOR(schedule(dynamic))
    for (int y = 0; y < height; y++) {
        for (int first = 0; first < width; first += LANES) {
            float ci = y * step - 1.5f, cr[LANES], zr[LANES] = {0}, zi[LANES] = {0};
            int count[LANES] = {0}, alive[LANES];
            EACH_LANE() cr[l] = (first + l) * step - 2, alive[l] = 1;
            for (int n = 0, any = 1; n < limit && any; n++) {
                any = 0;
                EACH_LANE(reduction(| : any)) {
                    float re = zr[l], im = zi[l];
                    alive[l] &= re * re + im * im <= 4;
                    count[l] += alive[l];
                    any |= alive[l];
                    zr[l] = re * re - im * im + cr[l];
                    zi[l] = 2 * re * im + ci;
                }
            }
            memcpy(counts + y * side + first, count, MIN(LANES, width - first) * sizeof *count);
        }
    }
}
